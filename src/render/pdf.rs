//! The page as a vector PDF with its font embedded, and the command as its subject.

use color_eyre::eyre::eyre;
use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, TextStr};
use resvg::usvg::Tree;

pub(super) fn write(tree: &Tree, title: &str, command: &str) -> color_eyre::Result<Vec<u8>> {
    let (objects, drawing) = svg2pdf::to_chunk(tree, svg2pdf::ConversionOptions::default())
        .map_err(|error| eyre!("the figure cannot be written as PDF: {error}"))?;
    let last = objects.refs().map(Ref::get).max().unwrap_or(0);
    let [catalog, pages, page, contents, info] = [1, 2, 3, 4, 5].map(|i| Ref::new(last + i));
    let (width, height, name) = (tree.size().width(), tree.size().height(), Name(b"Figure"));

    let mut pdf = Pdf::new();
    pdf.extend(&objects);
    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).kids([page]).count(1);
    let mut sheet = pdf.page(page);
    sheet
        .parent(pages)
        .media_box(Rect::new(0.0, 0.0, width, height))
        .contents(contents);
    sheet.resources().x_objects().pair(name, drawing);
    sheet.finish();
    let mut content = Content::new();
    content
        .transform([width, 0.0, 0.0, height, 0.0, 0.0])
        .x_object(name);
    pdf.stream(contents, &content.finish());
    pdf.document_info(info)
        .title(TextStr(title))
        .subject(TextStr(command))
        .creator(TextStr(env!("CARGO_PKG_NAME")));
    Ok(pdf.finish())
}
