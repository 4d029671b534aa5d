use super::number::DecimalMark;
use super::*;
use clap::Parser;
use proptest::prelude::*;

const CLEAN: &str =
    "dose,arm,cured\n1.5,b,yes\n-2,a,no\n1250.25,c,yes\n0.125,a,no\n3,b,no\n4,c,yes\n";

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    options: TableOptions,
}

fn options(flags: &str) -> TableOptions {
    Flags::parse_from(format!("test --response cured {flags}").split_whitespace()).options
}

fn read(bytes: impl AsRef<[u8]>, flags: &str) -> Result<Loaded, InputError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    load(file.path(), &options(flags))
}

/// The table without the places of its rows in the file.
fn cells_of(dataset: &Dataset) -> Dataset {
    Dataset {
        terms: dataset.terms.clone(),
        design: dataset.design.clone(),
        response: dataset.response.clone(),
        response_name: dataset.response_name.clone(),
        lines: Vec::new(),
    }
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, flags: &str, cause: &str) {
    let message = read(bytes, flags).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn labels_become_indicators() {
    let Loaded {
        dataset,
        remarks: Remarks { notes, .. },
        ..
    } = read(CLEAN, "").unwrap();
    assert_eq!(dataset.terms, ["dose", "arm=b", "arm=c", "intercept"]);
    assert_eq!(
        dataset.design.col_as_slice(0),
        [1.5, -2.0, 1250.25, 0.125, 3.0, 4.0]
    );
    assert_eq!(
        dataset.design.col_as_slice(2),
        [0.0, 0.0, 1.0, 0.0, 0.0, 1.0]
    );
    assert_eq!(dataset.response, [1.0, 0.0, 1.0, 0.0, 0.0, 1.0]);
    let coding = [
        "'cured' is 1 for 'yes' and 0 for 'no'",
        "the indicators of 'arm' compare with 'a'",
    ];
    assert_eq!(notes, coding);
}

#[test]
fn files_as_people_save_them_read_like_the_clean_one() {
    let european = CLEAN.replace(',', ";").replace('.', ",");
    let quoted = format!(
        "\"{}\"",
        CLEAN.trim().replace(',', "\", \"").replace('\n', "\"\n\"")
    );
    let variants = [
        european.replace("1250", "1.250"),
        european.replace("1250", "1\u{a0}250"),
        format!("sep=;\n{european}"),
        european,
        quoted,
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",\n\n  \n,,,\n"),
        CLEAN
            .replace("1250.25", "\"1,250.25\"")
            .replace("-2", "−2e0"),
        CLEAN.replace("3,b,no", "3,B,NO"),
        format!("\u{feff}{CLEAN}"),
        format!("Trial of 2024; all arms\n\n{CLEAN}"),
        format!("cured,,\nExported by,someone,\n,,\n{CLEAN}"),
    ];
    let clean = cells_of(&read(CLEAN, "").unwrap().dataset);
    for text in variants {
        assert_eq!(
            read(&text, "")
                .map(|loaded| cells_of(&loaded.dataset))
                .as_ref(),
            Ok(&clean),
            "{text:?}"
        );
    }
    assert_eq!(
        read(CLEAN.to_uppercase(), "").unwrap().dataset.design,
        clean.design
    );
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(cells_of(&read(utf16, "").unwrap().dataset), clean);
}

#[test]
fn an_ambiguous_file_names_the_flag_that_settles_it() {
    let thousands = "x;cured\n1.250;0\n3;1\n";
    assert_refused(
        thousands,
        "",
        "line 2, column 'x': '1.250' may be a fraction or thousands",
    );
    assert_eq!(
        read(thousands, "--decimal comma").unwrap().dataset.design[(0, 0)],
        1250.0
    );
    assert_eq!(
        read(thousands, "--decimal point").unwrap().dataset.design[(0, 0)],
        1.25
    );

    let latin = b"caf\xe9,cured\n1,0\n2,1\n";
    assert_refused(latin, "", "--encoding");
    assert_eq!(
        read(latin, "--encoding latin1").unwrap().dataset.terms[0],
        "café"
    );

    let mixed = "size,cured\n1,0\nbig,1\nbig,0\n";
    assert_refused(mixed, "", "--categorical");
    assert_eq!(
        read(mixed, "--categorical size").unwrap().dataset.terms[0],
        "size=big"
    );
}

#[test]
fn spellings_of_one_label_are_merged_and_a_lone_one_is_noted() {
    let text =
        "drink,cured\nCafé noir,0\ncafe\u{301}\u{a0} noir,1\ntea,0\nｔｅａ,1\ntea,0\ntea.,1\n";
    let Loaded {
        dataset,
        remarks: Remarks { notes, .. },
        ..
    } = read(text, "").unwrap();
    assert_eq!(dataset.terms, ["drink=tea", "drink=tea.", "intercept"]);
    assert_eq!(
        notes[1],
        "only one row of 'drink' is 'tea.': check its spelling"
    );
}

#[test]
fn a_title_does_not_turn_decimal_commas_into_delimiters() {
    let rows: String = (0..60)
        .map(|i| format!("{i},5;1{i},25;{}\n", i % 2))
        .collect();
    let dataset = read(format!("Cured patients\n\nx;z;cured\n{rows}"), "")
        .unwrap()
        .dataset;
    assert_eq!(
        (dataset.design[(1, 0)], dataset.design[(1, 1)]),
        (1.5, 11.25)
    );
}

#[test]
fn the_delimiter_of_a_wide_table_is_detected() {
    for (delimiter, mark) in [(",", "."), (";", ","), ("\t", ".")] {
        let names: String = (0..900).map(|j| format!("x{j}{delimiter}")).collect();
        let cells = |i| (0..900).map(move |j| format!("-{}{mark}25{delimiter}", i * j + i));
        let rows = (0..20).map(|i| format!("{}{}\n", cells(i).collect::<String>(), i % 2));
        let loaded = read(format!("{names}cured\n{}", rows.collect::<String>()), "").unwrap();
        assert_eq!(loaded.dataset.design.shape(), (20, 901));
    }
}

#[test]
fn only_well_grouped_thousands_are_numbers() {
    for cell in [
        "1,23", "0,125", "1234,567", "1.2,345", "1 2", "inf", "1e60", "--1", "1,234,5",
    ] {
        assert_eq!(DecimalMark::Point.parse(cell), None, "{cell}");
    }
    assert_eq!(
        DecimalMark::Comma.parse("-1.234.567,5e1"),
        Some(-12_345_675.0)
    );
}

#[test]
fn a_bad_cell_is_located_and_dropped_only_on_request() {
    for (cell, ending) in [
        ("", "\n"),
        ("NaN", "\r\n"),
        ("about 3", "\r"),
        ("#DIV/0!", "\n"),
    ] {
        let text = CLEAN
            .replace("\n3,", &format!("\n\n{cell},"))
            .replace('\n', ending)
            + "5,a,no";
        assert_refused(&text, "", "line 7, column 'dose'");
        let Loaded {
            dataset,
            remarks: Remarks { notes, .. },
            ..
        } = read(&text, "--drop-missing").unwrap();
        assert_eq!(
            dataset.design.col_as_slice(0),
            [1.5, -2.0, 1250.25, 0.125, 4.0, 5.0]
        );
        assert!(
            notes[0].starts_with("dropped 1 of 7 rows; the first is line 7"),
            "{notes:?}"
        );
        assert_eq!(
            read(&text, "--exclude DOSE")
                .unwrap()
                .dataset
                .response
                .len(),
            7
        );
    }
}

#[test]
fn unusable_tables_are_refused_with_the_cause() {
    assert_refused("", "", "the file is empty");
    assert_refused("x,cured\n", "", "no rows below the header");
    assert_refused(
        "x,cured\n1,0\n1,1\n",
        "--predictors x",
        "column 'x' is constant",
    );
    assert_refused("x,cured\n1,0\n2,0\n", "", "the same in every row");
    assert_refused("x,x,cured\n1,2,0\n2,1,1\n", "", "column 'x' appears twice");
    assert_refused("x,cured\n1,0\n2,5,1\n3,1\n", "", "line 3 has 3 cells");
    assert_refused("x,cured\na,0\nb,1\nc,1\n", "", "3 different texts");
    assert_refused(CLEAN, "--predictors dos", "did you mean 'dose'?");
    assert_refused(CLEAN, "--predictors cured", "cannot also be a predictor");
    assert_refused(CLEAN, "--delimiter ;", "check --delimiter");
    assert_refused(
        CLEAN.replace("3,b,no", "3,b,maybe"),
        "",
        "two labels, but it has 3",
    );
}

#[test]
fn tables_beyond_the_limits_are_refused() {
    let names: String = (0..MAX_TERMS).map(|i| format!("x{i},")).collect();
    assert_refused(names + "cured\n", "--delimiter ,", "limit of 1,000 terms");
    assert_refused(
        format!("cured\n{}", "1\n".repeat(MAX_ROWS + 1)),
        "",
        "2,000,000 rows",
    );
    assert!(check_size(500_000, 100).is_ok() && check_size(500_001, 100).is_err());
    let sparse = tempfile::NamedTempFile::new().unwrap();
    sparse.as_file().set_len(MAX_BYTES + 1).unwrap();
    assert!(
        load(sparse.path(), &options(""))
            .unwrap_err()
            .to_string()
            .contains("1 GiB")
    );
}

#[test]
fn control_characters_never_leave_the_reader() {
    let loaded = read(
        CLEAN.replace("arm", "\x1b[2Jarm").replace(",a,", ",a\x07,"),
        "",
    )
    .unwrap();
    let shown = loaded.dataset.terms.concat() + &loaded.remarks.notes.concat();
    assert!(
        shown.contains("[2Jarm") && !shown.contains(char::is_control),
        "{shown:?}"
    );
}

#[test]
fn an_unnamed_index_and_a_constant_are_left_out_with_notes() {
    let loaded = read(",x,cured,site\n0,5,0,A\n1,7,1,A\n", "--standardize").unwrap();
    assert_eq!(loaded.dataset.design, faer::mat![[-1.0, 1.0], [1.0, 1.0]]);
    assert_eq!(
        loaded.remarks.notes,
        [
            "left out column 1, which has no name",
            "left out column 'site', which is constant"
        ]
    );
}

#[test]
fn the_embedded_table_predicts_the_vote() {
    let dataset = load(Path::new(ANES96), &TableOptions::default())
        .unwrap()
        .dataset;
    assert_eq!(
        (dataset.design.shape(), dataset.response.iter().sum()),
        ((944, 10), 393.0)
    );
}

#[test]
fn options_survive_flags_and_scenario_files() {
    let all = options(
        "--predictors a,b --exclude=-c --categorical a --standardize --drop-missing \
         --delimiter tab --decimal comma --skip-rows 2 --encoding latin1 \
         --missing -999 --missing=-x --baseline a=b --baseline c=d --event -1 --keep-case",
    );
    assert_eq!(options(&all.to_flags()[2..].join(" ")), all);
    assert_eq!(toml::from_str(&toml::to_string(&all).unwrap()), Ok(all));
    assert_eq!(toml::to_string(&TableOptions::default()).unwrap(), "");
}

#[test]
fn a_few_columns_can_be_chosen_from_thirty_thousand() {
    let line = |cell: &dyn Fn(usize) -> String| Vec::from_iter((0..30_000).map(cell)).join(",");
    let mut text = line(&|j| format!("gene{j}")) + ",cured\n";
    for row in 0..4 {
        text += &format!("{},{}\n", line(&|j| format!("{}.125", j * row)), row % 2);
    }
    let dataset = read(&text, "--predictors gene29999").unwrap().dataset;
    assert_eq!(
        dataset.design.col_as_slice(0),
        [0.125, 29_999.125, 59_998.125, 89_997.125]
    );
    assert_refused(&text, "", "limit of 1,000 terms");
}

fn with_notes(notes: [&str; 6]) -> String {
    let rows = CLEAN.lines().zip(["note"].into_iter().chain(notes));
    rows.map(|(row, note)| format!("{row},{note}\n")).collect()
}

#[test]
fn a_quote_may_not_swallow_rows() {
    let clean = cells_of(&read(CLEAN, "").unwrap().dataset);
    for (note, warnings) in [
        ("5\" pot", 0),
        ("\"a, \"\"b\"\"\" ", 0),
        ("\"two\nlines, at, least, here\"", 1),
    ] {
        let loaded = read(with_notes(["", note, "", "", "", ""]), "--exclude note").unwrap();
        assert_eq!(
            (&cells_of(&loaded.dataset), loaded.remarks.warnings.len()),
            (&clean, warnings)
        );
        assert!(
            loaded
                .remarks
                .warnings
                .iter()
                .all(|text| text.contains("line 3"))
        );
    }
    for notes in [
        ["ok", "\"", "\"", "", "", ""],
        ["", "\"open", "", "", "\"ok\"", ""],
    ] {
        assert_refused(with_notes(notes), "--exclude note", "line 3 opens a quote");
    }
}

#[test]
fn other_layouts_read_like_the_clean_one() {
    let (header, body) = CLEAN.split_once('\n').unwrap();
    let numbered: String = (1..)
        .zip(body.lines())
        .map(|(k, row)| format!("{k},{row}\n"))
        .collect();
    let quoted = body
        .lines()
        .map(|row| format!("\"{}\",\n", row.replace(',', "\",\"")));
    let clean = cells_of(&read(CLEAN, "").unwrap().dataset);
    for (text, flags) in [
        (format!("{header}\n{}", body.replace('\n', ",\n")), ""),
        (format!("{header}\n{}", String::from_iter(quoted)), ""),
        (format!("#,{header}\n{numbered}"), "--exclude #"),
        (format!("{header}\n{numbered}").replace(',', "\t"), ""),
        (format!("# {CLEAN}"), ""),
        (
            format!(
                "The patients who were cured in the trial\n{}",
                CLEAN.replace(',', "   ")
            ),
            "",
        ),
        (CLEAN.replace(',', "|"), ""),
        (format!("{CLEAN}Total,,\nMean,,\n"), ""),
        (format!("{CLEAN}1256.875,a,no\n"), ""),
    ] {
        assert_eq!(
            read(&text, flags)
                .map(|loaded| cells_of(&loaded.dataset))
                .as_ref(),
            Ok(&clean),
            "{text}"
        );
    }
    assert_refused(format!("{header}\n{numbered}"), "", "line 2 has 4 cells");
    assert_refused(
        CLEAN.replace(',', " ").replace(" a ", "   "),
        "--drop-missing",
        "line 3 has 2 cells",
    );
    let indexed = read(format!("index,{header}\n{numbered}"), "").unwrap();
    assert!(indexed.remarks.warnings[0].contains("number the rows"));
}

#[test]
fn a_subtotal_gets_a_warning_and_an_ordinary_label_none() {
    let warnings = |labels: [&str; 7]| {
        let rows = (0..)
            .zip(labels)
            .map(|(k, label)| format!("{label},{}\n", k % 2));
        let loaded = read(format!("grade,cured\n{}", String::from_iter(rows)), "").unwrap();
        assert_eq!(loaded.dataset.response.len(), 7);
        loaded.remarks.warnings.concat()
    };
    assert!(warnings(["a", "a", "a total", "b", "b", "b", "b"]).contains("line 4"));
    assert_eq!(
        warnings([
            "good", "average", "good", "good", "good", "average", "average"
        ]),
        ""
    );
}

#[test]
fn codes_units_and_events_are_read_by_their_value() {
    let text = "x;cured\n$1,5;1\n$2;-9,0\n$4;2\n3;1\n";
    assert_refused(text, "--missing -9", "line 3, column 'cured'");
    assert_refused(text, "", "line 5, column 'x': '3' is not in the unit");
    let dataset = read(text, "--missing -9 --drop-missing --event 1")
        .unwrap()
        .dataset;
    assert_eq!(
        (dataset.design.col_as_slice(0), &dataset.response[..]),
        (&[1.5, 4.0][..], &[1.0, 0.0][..])
    );
    assert_refused(text, "--drop-missing --event 1", "no third");
}

proptest! {
    #![proptest_config(crate::numerics::seeded_cases(4000))]
    #[test]
    fn an_edited_table_is_refused_in_a_line_or_loses_no_row_in_silence(
        delimiter in "[,;\t ]",
        edits in prop::collection::vec(
            (0..CLEAN.len(), r#"["',;\t |#%$().e\r\n\x00\x1b\u{feff}\u{a0}−é-]|""|NA|nan|inf|1e999|-99|Total"#),
            1..4,
        ),
        flags in "|--drop-missing|--missing=-99|--keep-case|--standardize|--baseline arm=b|--event no",
    ) {
        let mut text = Vec::from_iter(CLEAN.replace(',', &delimiter).chars().map(String::from));
        for (at, inserted) in &edits {
            text[*at].insert_str(0, inserted);
        }
        let text = text.concat();
        match read(&text, &flags) {
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control), "{error}"),
            Ok(Loaded { dataset, remarks }) => {
                prop_assert!(dataset.design.is_all_finite() && dataset.response.iter().all(|y| y.is_finite()));
                prop_assert_eq!([dataset.lines.len(), dataset.design.nrows()], [dataset.response.len(); 2]);
                let said = format!("{remarks:?}");
                prop_assert!(dataset.lines.len() >= 6 || said.contains("line"), "{text:?} {said}");
            }
        }
    }
}

#[test]
fn rare_delimiters_are_found_last() {
    let clean = cells_of(&read(CLEAN, "").unwrap().dataset);
    for delimiter in ["^", "~", "#", "&", "/"] {
        assert_eq!(
            cells_of(&read(CLEAN.replace(',', delimiter), "").unwrap().dataset),
            clean
        );
    }
    let dated = read("day cured\n1/2 1\n1/2 0\n3/4 1\n3/4 0\n", "").unwrap();
    assert_eq!(dated.dataset.terms, ["day=3/4", "intercept"]);
}

#[test]
fn a_column_can_keep_every_label() {
    let terms = read(CLEAN, "--no-baseline arm").unwrap().dataset.terms;
    assert_eq!(terms, ["dose", "arm=a", "arm=b", "arm=c", "intercept"]);
    assert_refused(
        CLEAN,
        "--no-baseline arm --baseline arm=b",
        "both name 'arm'",
    );
    assert_refused(CLEAN, "--no-baseline cured", "not a predictor");
}
