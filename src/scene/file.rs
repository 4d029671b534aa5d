//! Scenario files and tours: TOML with a format version.

use super::{Chart, Scene, ViewSettings};
use crate::contract::{InputError, Model, choose, printable};
use crate::figure::Limits;
use crate::models::Catalogue;
use crate::models::model_file::FileModel;
use crate::simulation::Scenario;
use crate::table::TableOptions;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use toml::{Spanned, Value};

const FORMAT: i64 = 1;
const MOST_BYTES: u64 = 1 << 20;
/// Each scene loads its own table, before the tour starts.
const MOST_SCENES: usize = 200;

type Entry = Option<Spanned<Value>>;
type Entries = BTreeMap<String, Spanned<Value>>;

/// A scenario file, a tour, or one scene of a tour.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(rename = "format")]
    _format: Entry,
    title: Option<String>,
    text: Option<String>,
    r#try: Option<String>,
    answer: Option<String>,
    xlim: Option<Spanned<String>>,
    ylim: Option<Spanned<String>>,
    focus: Option<Spanned<String>>,
    model: Option<Spanned<String>>,
    /// The text of the model file when the scenario was saved.
    #[serde(rename = "model-text")]
    model_text: Option<String>,
    estimator: Entry,
    loss: Entry,
    truth: Entry,
    n: Entry,
    reps: Entry,
    precision: Entry,
    seed: Entry,
    data: Option<Spanned<PathBuf>>,
    table: Option<Spanned<TableOptions>>,
    #[serde(default, rename = "curve")]
    curves: Vec<Spanned<String>>,
    #[serde(default, rename = "claim")]
    claims: Vec<Spanned<String>>,
    #[serde(default)]
    set: Entries,
    #[serde(default)]
    view: Entries,
    #[serde(default)]
    scene: Vec<Spanned<Stored>>,
}

/// A scene with what a tour says about it.
#[derive(Clone, Debug)]
pub struct Stop {
    pub scene: Scene,
    pub title: String,
    /// A line for each paragraph.
    pub text: String,
    pub suggestion: String,
    /// The same. If there is one, it and the chart's caption are hidden until they are asked for.
    pub answer: String,
    /// Of the x axis and the y axis.
    pub limits: [Option<Limits>; 2],
    /// The name of the control that is selected.
    pub focus: Option<String>,
}

/// The text of a scenario file or a tour.
pub struct Document {
    name: String,
    text: String,
    /// What a relative `data` or `model` path starts from.
    folder: PathBuf,
}

impl Document {
    pub fn embedded(name: &str, text: &str) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            folder: PathBuf::new(),
        }
    }

    pub fn read(path: &Path) -> Result<Self, InputError> {
        let name = path.display().to_string();
        let extension = path.extension().unwrap_or_default();
        if ["csv", "tsv"]
            .iter()
            .any(|table| extension.eq_ignore_ascii_case(table))
        {
            let advice = "a table is not a scenario file: give it to --data, or to `mib-tui fit`";
            return Err(InputError::new(advice).at(name));
        }
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| InputError::new(format!("cannot read {name}: {error}")))?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(
                InputError::new("it is over the limit of 1 MiB for a scenario file").at(name),
            );
        }
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            return Err(InputError::new("it is not UTF-8 text").at(name));
        }
        Ok(Self {
            name,
            text: text.into(),
            folder: path.parent().unwrap_or(path).into(),
        })
    }

    /// The file's one scene.
    pub fn scene(&self, models: &Catalogue) -> Result<Scene, InputError> {
        let stored = self.parse(models)?;
        if !stored.scene.is_empty() {
            return Err(InputError::new("it is a tour: open it with `mib-tui tour`, or write it as a handout with `mib-tui plot`").at(&self.name));
        }
        Ok(self.stop(stored, models)?.scene)
    }

    pub fn is_tour(&self, models: &Catalogue) -> bool {
        self.parse(models)
            .is_ok_and(|stored| !stored.scene.is_empty())
    }

    /// Its `[[scene]]` tables in order, or its one scene.
    pub fn stops(&self, models: &Catalogue) -> Result<Vec<Stop>, InputError> {
        let stored = self.parse(models)?;
        if stored.scene.is_empty() {
            return Ok(vec![self.stop(stored, models)?]);
        }
        if let Some(extra) = stored.scene.get(MOST_SCENES) {
            let limit = InputError::new(format!("a tour has at most {MOST_SCENES} scenes"));
            return Err(self.at(extra.span(), limit));
        }
        let Stored {
            estimator,
            loss,
            truth,
            n,
            reps,
            precision,
            seed,
            set,
            view,
            ..
        } = &stored;
        let settings = [estimator, loss, truth, n, reps, precision, seed]
            .into_iter()
            .flatten();
        let strays = settings
            .chain(set.values())
            .chain(view.values())
            .map(Spanned::span)
            .chain(
                stored
                    .curves
                    .iter()
                    .chain(&stored.claims)
                    .chain(&stored.xlim)
                    .chain(&stored.ylim)
                    .map(Spanned::span),
            );
        let stray = strays
            .min_by_key(|span| span.start)
            .or(stored.model.as_ref().map(Spanned::span));
        let table = stored.table.as_ref().map(Spanned::span);
        if let Some(span) = stray.or(stored.data.as_ref().map(Spanned::span)).or(table) {
            return Err(self.at(
                span,
                InputError::new("in a tour, settings belong inside a [[scene]]"),
            ));
        }
        stored
            .scene
            .into_iter()
            .map(|scene| self.stop(scene.into_inner(), models))
            .collect()
    }

    fn parse(&self, models: &Catalogue) -> Result<Stored, InputError> {
        let located = |error: toml::de::Error| {
            self.at(
                error.span().unwrap_or(0..0),
                explained(error.message(), models),
            )
        };
        // The version comes first: a newer file's keys would otherwise look like mistakes.
        let table: toml::Table = toml::from_str(&self.text).map_err(located)?;
        match table.get("format").map(as_text).filter(|text| text.trim().parse() != Ok(FORMAT)) {
            None if table.is_empty() => Err(InputError::new("it has no settings").at(&self.name)),
            None => toml::from_str(&self.text).map_err(located),
            Some(other) => Err(InputError::new(format!(
                "it has format {other:.20}, and this mib-tui reads format {FORMAT}; a newer one may open it"
            ))
            .at(&self.name)),
        }
    }

    fn stop(&self, stored: Stored, models: &Catalogue) -> Result<Stop, InputError> {
        if let Some(inner) = stored.scene.first() {
            return Err(self.at(inner.span(), InputError::new("a scene cannot hold scenes")));
        }
        if let (None, Some(table)) = (&stored.data, &stored.table) {
            let advice = "[table] needs a table: add data = \"DATA.csv\" above it";
            return Err(self.at(table.span(), InputError::new(advice)));
        }
        let named = |name: &Spanned<String>| {
            let path = self.folder.join(name.as_ref());
            let is_listed = models
                .iter()
                .any(|model| model.file().is_none() && model.name() == name.as_ref());
            match &stored.model_text {
                Some(text) => FileModel::saved(&path, text),
                None if Catalogue::is_path(name.as_ref()) && !is_listed => FileModel::read(&path),
                None => models.find(name.as_ref()),
            }
            .map_err(|e| self.at(name.span(), e))
        };
        let model = stored.model.as_ref().map(named).transpose()?;
        let mut scene = Scene::from(Scenario::of(
            model.clone().unwrap_or_else(|| models.first()),
        ));
        if let Some(path) = stored.data {
            let whole = if crate::table::is_file(path.as_ref()) {
                self.folder.join(path.as_ref())
            } else {
                path.as_ref().clone()
            };
            let options = stored.table.map(Spanned::into_inner).unwrap_or_default();
            let loaded = match model {
                Some(_) => scene.scenario.load_table(whole, options),
                None => Scenario::for_table(whole, options).map(|found| scene.scenario = found),
            };
            loaded.map_err(|error| self.at(path.span(), error))?;
        }
        if let (Some(_), Some(precision)) = (&stored.reps, &stored.precision) {
            return Err(self.at(
                precision.span(),
                InputError::new("give reps or precision, not both"),
            ));
        }
        let settings = [
            ("truth", stored.truth),
            ("estimator", stored.estimator),
            ("loss", stored.loss),
            ("n", stored.n),
            ("reps", stored.reps),
            ("precision", stored.precision),
            ("seed", stored.seed),
        ];
        for (key, value) in settings
            .iter()
            .filter_map(|(key, value)| Some((key, value.as_ref()?)))
        {
            self.apply(value, |text| scene.scenario.assign(key, text))?;
        }
        for (key, value) in &stored.set {
            // TOML reads `model.NAME = 1` as a table.
            let Some(own) = value.as_ref().as_table().filter(|_| key == "model") else {
                self.apply(value, |text| scene.scenario.set(key, text))?;
                continue;
            };
            for (name, entry) in own {
                self.apply(value, |_| {
                    scene
                        .scenario
                        .set(&format!("model.{name}"), &as_text(entry))
                })?;
            }
        }
        let mut given = Vec::new();
        for curve in &stored.curves {
            let added = scene
                .scenario
                .add_distinct_curve(curve.as_ref(), &self.folder, &mut given);
            added.map_err(|error| self.at(curve.span(), error))?;
        }
        for claim in &stored.claims {
            let added = scene.scenario.add_claim(claim.as_ref());
            added.map_err(|error| self.at(claim.span(), error))?;
        }
        for (key, value) in &stored.view {
            self.apply(value, |text| scene.view.assign(key, text, &scene.scenario))?;
        }
        let [title, suggestion] =
            [stored.title, stored.r#try].map(|text| printable(text.unwrap_or_default().trim()));
        let [text, answer] =
            [stored.text, stored.answer].map(|text| paragraphs(&text.unwrap_or_default()));
        let limits = |text: Spanned<String>| {
            let limits = match scene.chart() {
                Chart::Map | Chart::Audit => Err("this chart has no axes to fix"),
                _ => Limits::parse(text.as_ref()),
            };
            limits.map_err(|cause| self.at(text.span(), InputError::new(cause)))
        };
        let [x, y] = [stored.xlim, stored.ylim].map(|text| text.map(limits).transpose());
        let limits = [x?, y?];
        let control = |name: Spanned<String>| {
            control_named(name.as_ref(), &*scene.scenario.model)
                .map_err(|e| self.at(name.span(), e))
        };
        let focus = stored.focus.map(control).transpose()?;
        Ok(Stop {
            scene,
            title,
            text,
            suggestion,
            answer,
            limits,
            focus,
        })
    }

    fn apply(
        &self,
        value: &Spanned<Value>,
        assign: impl FnOnce(&str) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        assign(&as_text(value.as_ref())).map_err(|error| self.at(value.span(), error))
    }

    fn at(&self, span: std::ops::Range<usize>, error: InputError) -> InputError {
        let line = 1 + self
            .text
            .bytes()
            .take(span.start)
            .filter(|&byte| byte == b'\n')
            .count();
        error.at(format_args!("{}, line {line}", self.name))
    }
}

/// The runs of lines between blank ones, each as one printable line.
fn paragraphs(text: &str) -> String {
    let lines = Vec::from_iter(text.lines().map(str::trim));
    let runs = lines.split(|line| line.is_empty());
    let joined = runs
        .filter(|run| !run.is_empty())
        .map(|run| printable(&run.join(" ")));
    Vec::from_iter(joined).join("\n")
}

/// serde's message, or for a key that it does not know, the nearest one or the key's right place.
fn explained(message: &str, models: &Catalogue) -> InputError {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let Some(key) = quoted
        .next()
        .filter(|_| message.starts_with("unknown field"))
    else {
        return InputError::new(message);
    };
    if models
        .iter()
        .flat_map(|model| model.parameters())
        .any(|parameter| parameter.name == key)
    {
        InputError::new(format!("{key} is a parameter, and belongs under [set]"))
    } else if ViewSettings::default()
        .settings()
        .iter()
        .any(|setting| setting.0 == key)
    {
        InputError::new(format!("{key} belongs under [view]"))
    } else {
        InputError::unknown("key", key, quoted)
    }
}

/// What a tour's `focus` may name.
fn control_named(name: &str, model: &dyn Model) -> Result<String, InputError> {
    let mut names = Vec::from_iter(model.parameters().iter().map(|parameter| parameter.name));
    names.extend([
        "estimator",
        "loss",
        "n_from",
        "n_to",
        "reps",
        "precision",
        "seed",
        "conjecture",
    ]);
    names.extend(ViewSettings::default().settings().map(|setting| setting.0));
    choose("focus", name, &names, |name| name).map(String::from)
}

fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_text).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

fn as_value(text: String) -> Value {
    // A whole number too large for TOML stays text, where it keeps its digits.
    let real = || {
        text.parse()
            .ok()
            .filter(|_| text.parse::<u64>().is_err())
            .map(Value::Float)
    };
    let typed = text
        .parse()
        .ok()
        .map(Value::Integer)
        .or_else(real)
        .or(text.parse().ok().map(Value::Boolean));
    typed.unwrap_or(Value::String(text))
}

/// A file is named relative to `folder`, so that the two can move together, unless it was named
/// absolutely and lies outside both that and the working folder.
fn path_from(folder: &Path, path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or(path.into());
    let [folder, working] =
        [folder, Path::new("")].map(|start| start.join(".").canonicalize().ok());
    let holds = |start: &Option<PathBuf>, inner: &Path| {
        start.as_ref().is_some_and(|start| inner.starts_with(start))
    };
    let relative = folder.as_ref().and_then(|own| {
        let travels = whole.starts_with(own)
            || (holds(&working, own) && (path.is_relative() || holds(&working, &whole)));
        pathdiff::diff_paths(&whole, own).filter(|_| travels && whole.is_absolute())
    });
    relative.unwrap_or(whole).to_string_lossy().into()
}

impl Scene {
    /// The scenario file for this scene, to be saved in `folder`.
    pub fn to_toml(&self, folder: &Path) -> String {
        fn entries(pairs: impl IntoIterator<Item = (&'static str, String)>) -> toml::Table {
            pairs
                .into_iter()
                .map(|(key, text)| (key.into(), as_value(text)))
                .collect()
        }
        let scenario = &self.scenario;
        let head = [
            ("format", FORMAT.to_string()),
            ("model", scenario.model.name().into()),
        ];
        let mut file = entries(
            head.into_iter()
                .chain(scenario.truth_setting())
                .chain(scenario.run_settings()),
        );
        if let Some((path, text)) = scenario
            .model
            .file()
            .and_then(|typed| Some((typed.path.as_ref()?, &typed.text)))
        {
            let path = path_from(folder, path);
            let folder = if Catalogue::is_path(&path) { "" } else { "./" };
            file.insert("model".into(), format!("{folder}{path}").into());
            file.insert("model-text".into(), text.as_str().into());
        }
        if let Some(source) = &scenario.source {
            file.insert("data".into(), path_from(folder, &source.path).into());
            file.extend(
                Value::try_from(&source.options)
                    .ok()
                    .map(|options| ("table".into(), options)),
            );
        }
        let curves = scenario
            .curves
            .iter()
            .map(|curve| curve.text(|path| path_from(folder, path)));
        let claims = scenario.claims.iter().map(|claim| claim.text().to_owned());
        for (key, texts) in [
            ("curve", Vec::from_iter(curves)),
            ("claim", Vec::from_iter(claims)),
        ] {
            file.extend((!texts.is_empty()).then(|| (key.into(), texts.into())));
        }
        file.insert("set".into(), entries(scenario.stated_values()).into());
        file.insert(
            "view".into(),
            entries(self.view_changes(&ViewSettings::default())).into(),
        );
        file.to_string()
    }
}
