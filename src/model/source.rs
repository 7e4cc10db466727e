//! A record's `source`, where that is a document: a file's name, then `#` and a heading if the file is a log.

/// The language that a document is written in.
#[derive(Clone, Copy, PartialEq)]
pub enum Markup {
    Markdown,
    ReStructuredText,
    AsciiDoc,
}

impl Markup {
    pub fn of_file(name: &str) -> Option<Markup> {
        let (_, extension) = name.rsplit_once('.')?;
        match &*extension.to_ascii_lowercase() {
            "md" | "markdown" | "mdx" => Some(Markup::Markdown),
            "rst" => Some(Markup::ReStructuredText),
            "adoc" | "asciidoc" => Some(Markup::AsciiDoc),
            _ => None,
        }
    }
}

pub fn is_document_name(name: &str) -> bool {
    Markup::of_file(name).is_some()
}

/// The file and the heading. `None` if `source` does not name a document.
pub fn split_source(source: &str) -> Option<(&str, Option<&str>)> {
    if is_document_name(source) {
        return Some((source, None));
    }
    let (file, heading) = source.rsplit_once('#')?;
    is_document_name(file).then_some((file, Some(heading)))
}
