//! `ulc recall --install-model`: downloading the embedding model, or copying it from a folder.

use std::path::Path;

use anyhow::Result;

use crate::cli::Context;

#[cfg(feature = "meaning")]
pub fn run(context: &Context, folder: Option<&Path>) -> Result<()> {
    use ulc::meaning::install::{self, LICENCE, NAME, REPOSITORY};

    use crate::cli::ui;

    let model = context.workspace.model_dir();
    let place = context.shorten(model.path());
    if install::is_intact(&model) {
        return ui::print_line(&format!("Already installed: {NAME}, in {place}"));
    }
    match folder {
        Some(folder) => install::from_folder(&model, folder)?,
        None => {
            ui::note(&format!("downloading {REPOSITORY} ({LICENCE})"));
            let endpoint = ulc::platform::variable("HF_ENDPOINT");
            install::download(&model, endpoint.as_deref(), ui::download_progress)?;
        }
    }
    ui::print_saved(&format!("Installed: {NAME}, in {place}"));
    Ok(())
}

#[cfg(not(feature = "meaning"))]
pub fn run(_: &Context, _: Option<&Path>) -> Result<()> {
    let problem =
        ulc::Problem::new("this ulc was built without the `meaning` feature, so it searches by words");
    Err(problem.hint("install it again with the default features").into())
}
