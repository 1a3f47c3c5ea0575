//! The imports of `src` have no circle, and keep to the layers that `docs/architecture.md` draws.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A module's path from the crate's root.
type Module = Vec<String>;

#[derive(Default)]
struct File {
    /// What each `use` names, and all other paths, as they are written.
    imports: Vec<Vec<String>>,
    paths: Vec<Vec<String>>,
}

/// Words, `::` and single signs, without comments, the text of strings, and tests.
fn tokens(source: &str) -> Vec<String> {
    let pattern = r#"//.*|'(?:\\.|[^\\'])'|"(?:\\[\s\S]|[^"\\])*"|\w+|::|\S"#;
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let pattern = fancy_regex::Regex::new(pattern).unwrap();
    let found = pattern.find_iter(code).map(|token| token.unwrap().as_str());
    found.filter(|token| !token.starts_with("//")).map(str::to_owned).collect()
}

/// Reads a path, or a tree of them in braces.
fn read_tree(tokens: &mut &[String], mut path: Vec<String>, out: &mut Vec<Vec<String>>) {
    while let [first, rest @ ..] = *tokens {
        *tokens = rest;
        if first == "{" {
            while tokens[0] != "}" {
                read_tree(tokens, path.clone(), out);
                *tokens = &tokens[tokens.iter().position(|token| token == "," || token == "}").unwrap()..];
                *tokens = &tokens[usize::from(tokens[0] == ",")..];
            }
            return *tokens = &tokens[1..];
        }
        path.extend((first != "self").then(|| first.clone()));
        let [separator, rest @ ..] = *tokens else { break };
        if separator != "::" {
            break;
        }
        *tokens = rest;
    }
    out.push(path);
}

fn read_files(path: &Path, module: Module, files: &mut BTreeMap<Module, File>) {
    for entry in std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()) {
        let name = entry.file_stem().unwrap().to_str().unwrap();
        let own =
            if ["mod", "lib"].contains(&name) { module.clone() } else { [&module[..], &[name.to_owned()]].concat() };
        if entry.is_dir() && name != "bin" {
            read_files(&entry, own, files);
        } else if entry.is_file() && !["tests", "testing"].contains(&name) {
            let (tokens, file) = (tokens(&std::fs::read_to_string(&entry).unwrap()), files.entry(own).or_default());
            let mut rest = tokens.as_slice();
            while let [first, after @ ..] = rest {
                match first.as_str() {
                    "use" if after[0] != "<" => {
                        rest = after;
                        read_tree(&mut rest, Vec::new(), &mut file.imports);
                    }
                    "mod" | "fn" | "." => rest = &after[1..],
                    "{" => rest = after,
                    _ => read_tree(&mut rest, Vec::new(), &mut file.paths),
                }
            }
        }
    }
}

/// The module that defines what `path` names within `module`.
fn resolve(files: &BTreeMap<Module, File>, module: &[String], path: &[String]) -> Module {
    let [first, rest @ ..] = path else { return module.to_vec() };
    let child = [module, &path[..1]].concat();
    let import = files[module].imports.iter().find(|import| import.len() > 1 && import.last() == Some(first));
    match (first.as_str(), import) {
        ("crate", _) => resolve(files, &[], rest),
        ("super", _) => resolve(files, &module[..module.len() - 1], rest),
        _ if files.contains_key(&child) && (!rest.is_empty() || import.is_none()) => resolve(files, &child, rest),
        (_, Some(import)) if import[0] != *first || rest.is_empty() => resolve(files, module, &[import, rest].concat()),
        _ => module.to_vec(),
    }
}

/// For each module, those whose items its code uses. Handing a name on is no use of it.
fn uses() -> BTreeMap<Module, BTreeSet<Module>> {
    let mut files = BTreeMap::new();
    read_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new(), &mut files);
    let used = |module: &Module, file: &File| {
        let is_parent = files.keys().any(|other| other.len() > module.len() && other.starts_with(module));
        // A lone small word may be a variable that is named like a module.
        let paths = file
            .paths
            .iter()
            .filter(|path| path.len() > 1 || path.first().is_some_and(|word| !word.starts_with(char::is_lowercase)));
        let functions = file
            .imports
            .iter()
            .filter(|import| !is_parent || file.paths.iter().any(|path| path[..] == import[import.len() - 1..]));
        paths
            .chain(functions)
            .map(|path| resolve(&files, module, path))
            .filter(|other| other != module && !other.is_empty())
            .collect()
    };
    files.iter().map(|(module, file)| (module.clone(), used(module, file))).collect()
}

#[test]
fn no_file_uses_itself_by_way_of_others() {
    let uses = uses();
    assert!(uses.values().map(BTreeSet::len).sum::<usize>() > 1000);
    assert_no_circle(&uses);
}

#[test]
fn no_folder_uses_itself_by_way_of_its_siblings() {
    let files = uses();
    let is_folder = |path: &[String]| files.keys().any(|file| file.len() > path.len() && file.starts_with(path));
    let mut uses = BTreeMap::<Module, BTreeSet<Module>>::new();
    for (file, other) in files.iter().flat_map(|(file, used)| used.iter().map(move |other| (file, other))) {
        let shared = file.iter().zip(other).take_while(|(own, other)| own == other).count();
        if let (Some(own), Some(other)) = (file.get(..=shared), other.get(..=shared))
            && is_folder(own)
            && is_folder(other)
        {
            uses.entry(other.to_vec()).or_default();
            uses.entry(own.to_vec()).or_default().insert(other.to_vec());
        }
    }
    assert!(uses.len() > 30);
    assert_no_circle(&uses);
}

#[test]
fn no_file_imports_through_the_root() {
    let mut files = BTreeMap::new();
    read_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new(), &mut files);
    for (module, file) in files.iter().filter(|(module, _)| !module.is_empty()) {
        for path in file.imports.iter().chain(&file.paths).filter(|path| path.len() > 1 && path[0] == "crate") {
            assert!(path[1].starts_with(char::is_lowercase), "{} uses {}", module.join("::"), path.join("::"));
        }
    }
}

fn assert_no_circle(uses: &BTreeMap<Module, BTreeSet<Module>>) {
    let reaches = |from: &Module, goal: &Module| {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![from]);
        while let Some(module) = waiting.pop() {
            waiting.extend(uses[module].iter().filter(|&next| seen.insert(next)));
        }
        seen.contains(goal)
    };
    let in_circles = uses.iter().map(|(module, used)| {
        (
            module.join("::"),
            used.iter()
                .filter(|other| reaches(other, module))
                .map(|other| other.last().unwrap().as_str())
                .collect::<Vec<_>>(),
        )
    });
    let in_circles: Vec<_> = in_circles
        .filter(|(_, used)| !used.is_empty())
        .map(|(module, used)| format!("{module} uses {used:?}"))
        .collect();
    assert!(in_circles.is_empty(), "{}", in_circles.join("\n"));
}

#[test]
fn each_module_uses_only_the_layers_above_it_and_no_codec_from_within() {
    let page = include_str!("../../docs/architecture.md");
    let rows = page.lines().skip_while(|line| !line.starts_with("| module")).take_while(|line| line.starts_with('|'));
    let layers: Vec<&str> = rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2)).collect();
    let layer = |module: &Module| {
        layers.iter().position(|name| *name == module[0]).unwrap_or_else(|| panic!("{module:?} is in no layer"))
    };
    let mut faults = Vec::new();
    for (module, used) in uses().iter().filter(|(module, _)| !module.is_empty()) {
        for other in used {
            let may_look = module == &["codec", "table"]
                || module == &["codec", "move_codecs"]
                || ["train", "measure"].contains(&module[0].as_str());
            // What the crate exports of packed games, and the loading of models.
            let is_offered = ["packed", "models"].iter().any(|name| other.last().unwrap() == name);
            let is_within_codec = other.len() > 2 && other[0] == "codec" && !module.starts_with(&other[..2]);
            if layer(other) > layer(module) || is_within_codec && !is_offered && !may_look {
                faults.push(format!("{} uses {}", module.join("::"), other.join("::")));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
