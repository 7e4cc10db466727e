//! Finding a template, among the user's own and the built-in ones.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Result, bail};

use crate::Problem;
use crate::model::Entry;
use crate::text::{self, Limit};

/// Each built-in template's name, file name and text.
pub const BUILT_IN_TEMPLATES: [(&str, &str, &str); 3] = [
    ("text", "text.j2", include_str!("../../templates/text.j2")),
    ("markdown", "markdown.md.j2", include_str!("../../templates/markdown.md.j2")),
    ("xml", "xml.xml.j2", include_str!("../../templates/xml.xml.j2")),
];

pub enum Template {
    Json,
    Jinja { file: String, source: Cow<'static, str>, is_built_in: bool },
}

pub fn built_in_template(name: &str) -> Option<&'static str> {
    BUILT_IN_TEMPLATES.iter().find(|(own, ..)| *own == name).map(|(.., source)| *source)
}

impl Template {
    /// The template that the entry names. It is never a path, since an entry can come from someone
    /// else and a path would paste any file into a chat. One that this machine lacks gives way to `text`.
    pub fn usual(entry: &Entry, dir: &Path, warnings: &mut Vec<Problem>) -> Result<Self> {
        let name = entry.template().unwrap_or("text".into());
        if let Some(template) = Template::named(&name, dir)? {
            return Ok(template);
        }
        warnings.push(not_found(&name, dir).about("wake.template"));
        Template::named_or_at("text", dir)
    }

    pub fn named_or_at(name: &str, dir: &Path) -> Result<Self> {
        match Template::named(name, dir)? {
            Some(template) => Ok(template),
            None if Path::new(name).exists() => Template::read(Path::new(name)),
            None => bail!(not_found(name, dir)),
        }
    }

    fn named(name: &str, dir: &Path) -> Result<Option<Self>> {
        let is_named =
            |file: &str| file == name || (file.split('.').next() == Some(name) && !is_backup(file));
        let files = dir.read_dir().into_iter().flatten().flatten();
        if let Some(path) =
            files.filter(|file| is_named(&file.file_name().to_string_lossy())).map(|file| file.path()).min()
        {
            return Template::read(&path).map(Some);
        }
        let built_in = BUILT_IN_TEMPLATES.iter().find(|(own, ..)| *own == name);
        Ok(built_in.map(|(_, file, source)| Template::Jinja {
            file: (*file).into(),
            source: (*source).into(),
            is_built_in: true,
        }))
    }

    fn read(path: &Path) -> Result<Self> {
        let source = text::read_file(path, Limit::TEMPLATE)?.text.replace("\r\n", "\n");
        Ok(Template::Jinja { file: path.to_string_lossy().into(), source: source.into(), is_built_in: false })
    }
}

fn is_backup(file: &str) -> bool {
    ["~", ".bak", ".orig", ".swp"].iter().any(|ending| file.ends_with(ending))
}

fn not_found(name: &str, dir: &Path) -> Problem {
    Problem::new(format!("no template named \"{name}\""))
        .hint(format!("use text, markdown, xml, or the name of a file in {}", dir.display()))
}
