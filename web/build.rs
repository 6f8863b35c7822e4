//! Joins the modules of each page into one script, since the HTML report has to be a single file
//! and building Galley must not need Node.js.
//!
//! Only two forms are understood, and any other stops the build: `import { a, b } from "./c.js";`
//! on one line, and `export` before a declaration. Each module keeps a scope of its own.

use std::path::{Component, Path, PathBuf};
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=src");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    for page in ["viewer", "sheet", "live", "editor"] {
        let mut script = Script::default();
        script.add(&Path::new("src").join(page).join("main.js"));
        let text = format!("\"use strict\";\n{{\n{}}}\n", script.text);
        fs::write(out.join(page).with_extension("js"), text).expect("the script can be written");
    }
}

#[derive(Default)]
struct Script {
    text: String,
    /// The modules in the text. The one with index 3 is called `module3` there.
    modules: Vec<PathBuf>,
    /// The modules whose imports are being added.
    open: Vec<PathBuf>,
}

impl Script {
    /// Adds a module after those that it imports, unless it is there already, and returns its index.
    fn add(&mut self, path: &Path) -> usize {
        if let Some(index) = self.modules.iter().position(|known| known == path) {
            return index;
        }
        assert!(!self.open.iter().any(|it| it == path), "{path:?} imports itself in a circle");
        self.open.push(path.into());
        let source = fs::read_to_string(path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        let (mut body, mut exports) = (String::new(), vec![]);
        for line in source.lines() {
            let strange = || -> ! { panic!("{path:?}: this form is not understood: {line}") };
            if let Some(import) = line.strip_prefix("import ") {
                let (names, file) = parse_import(import).unwrap_or_else(|| strange());
                body += &format!("const {names} = module{};\n", self.add(&beside(path, file)));
            } else if let Some(declaration) = line.strip_prefix("export ") {
                exports.push(declared_name(declaration).unwrap_or_else(|| strange()));
                body.extend([declaration, "\n"]);
            } else {
                body.extend([line, "\n"]);
            }
        }
        let (index, exports) = (self.modules.len(), exports.join(", "));
        self.text +=
            &format!("const module{index} = (() => {{\n{body}return {{ {exports} }};\n}})();\n");
        self.modules.extend(self.open.pop());
        index
    }
}

/// The names in their braces, and the file.
fn parse_import(import: &str) -> Option<(&str, &str)> {
    let (names, file) = import.strip_suffix("\";")?.split_once(" from \"")?;
    (names.starts_with('{') && !names.contains(" as ")).then_some((names, file))
}

fn declared_name(declaration: &str) -> Option<&str> {
    let keywords = ["async function ", "function ", "class ", "const "];
    let rest = keywords.into_iter().find_map(|keyword| declaration.strip_prefix(keyword))?;
    rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().filter(|name| !name.is_empty())
}

/// The path of a file that a module names, without `..`, so that each module has one path.
fn beside(module: &Path, file: &str) -> PathBuf {
    let mut path = module.parent().expect("a module lies in a folder").to_owned();
    for component in Path::new(file).components() {
        match component {
            Component::ParentDir => _ = path.pop(),
            Component::CurDir => {}
            name => path.push(name),
        }
    }
    path
}
