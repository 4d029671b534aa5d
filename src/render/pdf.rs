//! Pages as a vector PDF with its font embedded, and the command as its subject.

use color_eyre::eyre::eyre;
use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, TextStr};
use resvg::usvg::Tree;
use std::collections::BTreeMap;

pub(super) fn write(trees: &[Tree], title: &str, command: &str) -> color_eyre::Result<Vec<u8>> {
    let mut unused = Ref::new(1);
    let [catalog, pages, info] = [(); 3].map(|()| unused.bump());
    let (mut pdf, mut kids) = (Pdf::new(), Vec::new());
    for tree in trees {
        let (objects, drawing) = svg2pdf::to_chunk(tree, svg2pdf::ConversionOptions::default())
            .map_err(|error| eyre!("the figure cannot be written as PDF: {error}"))?;
        let mut renumbered = BTreeMap::new();
        objects.renumber_into(&mut pdf, |old| {
            *renumbered.entry(old).or_insert_with(|| unused.bump())
        });
        let [page, contents] = [(); 2].map(|()| unused.bump());
        let (width, height, name) = (tree.size().width(), tree.size().height(), Name(b"Figure"));
        let mut sheet = pdf.page(page);
        sheet
            .parent(pages)
            .media_box(Rect::new(0.0, 0.0, width, height))
            .contents(contents);
        sheet
            .resources()
            .x_objects()
            .pair(name, renumbered[&drawing]);
        sheet.finish();
        let mut content = Content::new();
        content
            .transform([width, 0.0, 0.0, height, 0.0, 0.0])
            .x_object(name);
        pdf.stream(contents, &content.finish());
        kids.push(page);
    }
    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).count(kids.len() as i32).kids(kids);
    pdf.document_info(info)
        .title(TextStr(title))
        .subject(TextStr(command))
        .creator(TextStr(env!("CARGO_PKG_NAME")));
    Ok(pdf.finish())
}
