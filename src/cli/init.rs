//! `hunt init`

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::Exit;
use crate::base::{Context, Error, Result, shell_word};
use crate::report;

const STARTER: &str = include_str!("../../recipes/starter.yaml");
/// The name by which the starter's first line knows it.
const SCHEMA_FILE: &str = "hunt.schema.json";

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(default_value = "hunt.yaml")]
    file: PathBuf,
}

pub fn run(Arguments { file }: Arguments) -> Result<Exit> {
    write_new(&file, STARTER)?;
    let schema = file.with_file_name(SCHEMA_FILE);
    std::fs::write(&schema, format!("{:#}\n", crate::recipe::schema()))
        .or_cannot(format_args!("write {}", schema.display()))?;
    let name = shell_word(&file.to_string_lossy());
    report::print(&format!(
        "Wrote {name}, and {SCHEMA_FILE} for completion in editors.\nNext: hunt recipe {name}\n"
    ));
    Ok(Exit::Answered)
}

/// Writes a file that must not exist yet.
pub fn write_new(path: &Path, text: &str) -> Result<()> {
    std::fs::create_dir_all(path.parent().unwrap_or(Path::new("")))
        .or_cannot(format_args!("write {}", path.display()))?;
    match std::fs::File::create_new(path) {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
            Err(Error::input(format!("{} exists already", path.display())).with_help("give another name"))
        }
        file => file
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .or_cannot(format_args!("write {}", path.display())),
    }
}
