//! Finding a template and running it. Templates lay out a view; they decide nothing.

use std::borrow::Cow;
use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Enumerator, Object, ObjectRepr, Serde};
use minijinja::{AutoEscape, Environment, ErrorKind, Value, context};

use super::quoting::{Quoting, escape_xml};
use super::view::{Shown, View};
use crate::model::Entry;
use crate::text::{self, Limit};
use crate::{Command, Place, Problem, hint};

/// Each built-in template's name, file name and text.
pub const BUILT_IN_TEMPLATES: [(&str, &str, &str); 3] = [
    ("text", "text.j2", include_str!("../../templates/text.j2")),
    ("markdown", "markdown.md.j2", include_str!("../../templates/markdown.md.j2")),
    ("xml", "xml.xml.j2", include_str!("../../templates/xml.xml.j2")),
];

/// Instructions that a template may run, and more for each item that it is given to show.
const FUEL: u64 = 1_000_000;
const FUEL_PER_ITEM: u64 = 500;

pub enum Template {
    Json,
    Jinja { file: String, source: Cow<'static, str>, is_built_in: bool },
}

pub struct Renderer<'a> {
    /// `None` for JSON.
    jinja: Option<(Environment<'a>, &'a str)>,
    pub needs: Needs,
}

/// What a template wants of the view.
#[derive(Default)]
pub struct Needs {
    pub quoting: Quoting,
    /// The variables that a user's template names.
    pub variables: Vec<String>,
    pub record_fields: bool,
}

impl Needs {
    /// A user's template that does not name a list would lose its records, so they go among the others.
    pub fn has_place_for(&self, list: &str) -> bool {
        self.variables.is_empty() || self.variables.iter().any(|name| name == list)
    }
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

    pub fn compile(&self, items: usize) -> Result<Renderer<'_>> {
        let Template::Jinja { file, source, is_built_in } = self else {
            return Ok(Renderer { jinja: None, needs: Needs::default() });
        };
        // `xml.j2` is as much XML as `mine.xml.j2` is.
        let name = Path::new(file).file_name().unwrap_or_default().to_string_lossy();
        let is = |words: &[&str]| name.split('.').any(|part| words.contains(&part));
        let (quoting, escape) = match () {
            _ if is(&["xml", "html"]) || source.starts_with("<context_block") => {
                (Quoting::Escaped, AutoEscape::Html)
            }
            _ if is(&["json"]) => (Quoting::Escaped, AutoEscape::Json),
            _ if is(&["md", "markdown"]) => (Quoting::Markdown, AutoEscape::None),
            _ => (Quoting::Lines, AutoEscape::None),
        };
        let mut environment = if *is_built_in { Environment::empty() } else { Environment::new() };
        environment.set_syntax(
            SyntaxConfig::builder()
                .trim_blocks(true)
                .lstrip_blocks(true)
                .keep_trailing_newline(true)
                .build()?,
        );
        environment.set_auto_escape_callback(move |_| escape.clone());
        environment.set_fuel((!is_built_in).then_some(FUEL + FUEL_PER_ITEM * items as u64));
        environment.set_formatter(|out, state, value| match (state.auto_escape(), value.as_str()) {
            // The stock escaping also spells out every slash and apostrophe, at six bytes each.
            (AutoEscape::Html, Some(text)) if !value.is_safe() => Ok(out.write_str(&escape_xml(text))?),
            (AutoEscape::Html | AutoEscape::None, _) if value.is_none() => Ok(()),
            _ => minijinja::escape_formatter(out, state, value),
        });
        environment.add_template(file, source).map_err(|error| explain(&error, file, source))?;
        let mut needs = Needs { quoting, ..Needs::default() };
        if !is_built_in {
            needs.variables =
                environment.get_template(file)?.undeclared_variables(false).into_iter().collect();
            needs.variables.sort_unstable();
            needs.record_fields = source.contains("fields");
        }
        Ok(Renderer { jinja: Some((environment, file)), needs })
    }
}

impl Renderer<'_> {
    pub fn render(&self, mut view: View) -> Result<String> {
        let Some((environment, file)) = &self.jinja else {
            return Ok(text::json_for_terminal(serde_json::to_string_pretty(&view)? + "\n"));
        };
        let template = environment.get_template(file)?;
        let [decisions, recent] = [&mut view.decisions, &mut view.recent]
            .map(|list| Value::from_object(Records(std::mem::take(list))));
        let variables = context! { decisions, recent, ..Value::from(Serde(&view)) };
        let mut output = Bounded(Vec::with_capacity(8192));
        template
            .render_captured_to(variables, &mut output)
            .map_err(|error| explain(&error, file, template.source()))?;
        Ok(String::from_utf8(output.0)?)
    }
}

/// Hands records to a template one at a time, since all of them as its values would double the memory.
#[derive(Debug)]
struct Records(Vec<Shown>);

impl Object for Records {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, index: &Value) -> Option<Value> {
        self.0.get(index.as_usize()?).map(|record| Value::from(Serde(record)))
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.0.len())
    }
}

/// Fuel counts instructions, and one instruction can write a great deal.
struct Bounded(Vec<u8>);

impl io::Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Limit::BLOCK.check((self.0.len() + bytes.len()) as u64, "the output").map_err(io::Error::other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn is_backup(file: &str) -> bool {
    ["~", ".bak", ".orig", ".swp"].iter().any(|ending| file.ends_with(ending))
}

fn not_found(name: &str, dir: &Path) -> Problem {
    Problem::new(format!("no template named \"{name}\""))
        .hint(format!("use text, markdown, xml, or the name of a file in {}", dir.display()))
}

fn explain(error: &minijinja::Error, file: &str, source: &str) -> Problem {
    let cause = std::error::Error::source(error).map(ToString::to_string);
    let message = match (error.kind(), cause.as_deref().or(error.detail())) {
        (ErrorKind::OutOfFuel, _) => "the template is over its fuel limit: it loops too much".into(),
        (kind, Some(detail)) => format!("{kind}: {detail}"),
        (kind, None) => kind.to_string(),
    };
    let problem =
        Problem::new(message).hint(hint![Command::new("template text"), " prints a template that works"]);
    problem.at(Place::new(file, source, error.range().unwrap_or_default()))
}
