//! Running a template. Templates lay out a view; they decide nothing.

use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Enumerator, Object, ObjectRepr, Serde};
use minijinja::{AutoEscape, Environment, ErrorKind, Value, context};

use super::needs::Needs;
use super::quoting::{Quoting, escape_xml};
use super::template::Template;
use super::view::{ShownRecord, View};
use crate::text::{self, Limit};
use crate::{Command, Place, Problem, hint};

/// Instructions that a user's template may run, and more for each item that it is given to show.
const FUEL: u64 = 1_000_000;
const FUEL_PER_ITEM: u64 = 500;

pub struct Renderer<'a> {
    /// `None` for JSON.
    jinja: Option<Compiled<'a>>,
    pub needs: Needs,
}

struct Compiled<'a> {
    environment: Environment<'a>,
    file: &'a str,
}

impl<'a> Renderer<'a> {
    /// `items` is how many things the block could show.
    pub fn new(template: &'a Template, items: usize) -> Result<Self> {
        let Template::Jinja { file, source, is_built_in } = template else {
            return Ok(Renderer { jinja: None, needs: Needs::default() });
        };
        let (quoting, escaping) = quoting_and_escaping(file, source);
        // The built-in templates use no filters, and setting those up takes time.
        let mut environment = if *is_built_in { Environment::empty() } else { Environment::new() };
        let syntax = SyntaxConfig::builder()
            .trim_blocks(true)
            .lstrip_blocks(true)
            .keep_trailing_newline(true)
            .build()?;
        environment.set_syntax(syntax);
        environment.set_auto_escape_callback(move |_| escaping.clone());
        environment.set_formatter(|out, state, value| match (state.auto_escape(), value.as_str()) {
            // The stock escaping also spells out every slash and apostrophe, at six bytes each.
            (AutoEscape::Html, Some(text)) if !value.is_safe() => Ok(out.write_str(&escape_xml(text))?),
            (AutoEscape::Html | AutoEscape::None, _) if value.is_none() => Ok(()),
            _ => minijinja::escape_formatter(out, state, value),
        });
        environment.add_template(file, source).map_err(|error| explain(&error, file, source))?;

        let mut needs = Needs { quoting, ..Needs::default() };
        if !is_built_in {
            environment.set_fuel(Some(FUEL + FUEL_PER_ITEM * items as u64));
            let mut variables = Vec::from_iter(environment.get_template(file)?.undeclared_variables(false));
            variables.sort_unstable();
            needs.variables = Some(variables);
            needs.record_fields = source.contains("fields");
        }
        Ok(Renderer { jinja: Some(Compiled { environment, file }), needs })
    }

    pub fn render(&self, mut view: View) -> Result<String> {
        let Some(Compiled { environment, file }) = &self.jinja else {
            return Ok(text::json_for_terminal(serde_json::to_string_pretty(&view)? + "\n"));
        };
        let template = environment.get_template(file)?;
        let decisions = Value::from_object(Records(std::mem::take(&mut view.decisions)));
        let recent = Value::from_object(Records(std::mem::take(&mut view.recent)));
        let variables = context! { decisions, recent, ..Value::from(Serde(&view)) };
        let mut output = BoundedOutput(Vec::with_capacity(8192));
        template
            .render_captured_to(variables, &mut output)
            .map_err(|error| explain(&error, file, template.source()))?;
        Ok(String::from_utf8(output.0)?)
    }
}

/// Any part of a file's name tells its format, so `xml.j2` is as much XML as `mine.xml.j2` is.
fn quoting_and_escaping(file: &str, source: &str) -> (Quoting, AutoEscape) {
    let name = Path::new(file).file_name().unwrap_or_default().to_string_lossy();
    let is_named = |formats: &[&str]| name.split('.').any(|part| formats.contains(&part));
    if is_named(&["xml", "html"]) || source.starts_with("<context_block") {
        (Quoting::Escaped, AutoEscape::Html)
    } else if is_named(&["json"]) {
        (Quoting::Escaped, AutoEscape::Json)
    } else if is_named(&["md", "markdown"]) {
        (Quoting::Markdown, AutoEscape::None)
    } else {
        (Quoting::Lines, AutoEscape::None)
    }
}

/// Hands records to a template one at a time, since all of them as its values would double the memory.
#[derive(Debug)]
struct Records(Vec<ShownRecord>);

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
struct BoundedOutput(Vec<u8>);

impl io::Write for BoundedOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Limit::BLOCK.check((self.0.len() + bytes.len()) as u64, "the output").map_err(io::Error::other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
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
