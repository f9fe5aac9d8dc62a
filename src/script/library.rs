//! Loads scripts and their imports, each once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, RwLock};

use rhai::{AST, Dynamic, Engine, Module, ModuleResolver, Position, Scope};

use super::catalog::{self, BUILT_IN_PREFIX};
use super::{NativeResult, diagnose, limits, raise};
use crate::base::{Error, Located, Reads, Result, lock};

const MAX_IMPORT_DEPTH: usize = 16;

/// A compiled script whose top level has run.
pub struct Unit {
    pub source: Located,
    pub ast: AST,
    /// Only its imports and functions, so that a call does not run the top level again.
    pub callable: AST,
    pub constants: HashMap<String, Dynamic>,
    pub full_text: String,
}

pub struct Library {
    vars: Dynamic,
    reads: Reads,
    /// Only parses, refusing names that are not defined.
    checker: Engine,
    units: RwLock<HashMap<String, Arc<Unit>>>,
    /// By the importing script and the path as it wrote it.
    modules: Mutex<HashMap<(String, String), Arc<Module>>>,
    /// The scripts whose top level is running, innermost last, each with its full text so far.
    loading: Mutex<Vec<(Located, String)>>,
}

impl Library {
    pub fn new(vars: Dynamic, reads: Reads) -> Self {
        let mut checker = Engine::new_raw();
        limits::apply(&mut checker);
        checker.set_strict_variables(true).set_optimization_level(rhai::OptimizationLevel::None);
        Self {
            vars,
            reads,
            checker,
            units: RwLock::default(),
            modules: Mutex::default(),
            loading: Mutex::default(),
        }
    }

    pub fn reads(&self) -> &Reads {
        &self.reads
    }

    pub fn unit(&self, name: &str) -> Option<Arc<Unit>> {
        self.units.read().ok()?.get(name).cloned()
    }

    pub fn constant(&self, script: Option<&str>, name: &str) -> Option<Dynamic> {
        let own = script.and_then(|script| self.unit(script)?.constants.get(name).cloned());
        own.or_else(|| (name == "vars").then(|| self.vars.clone()))
    }

    /// Finds misspelt variables now, rather than at the commit that first reaches them.
    pub fn check_names<'a>(&self, source: &Located, known: impl Iterator<Item = &'a str>) -> Result<()> {
        let mut scope = Scope::new();
        for name in known.chain(["vars"]) {
            scope.push(name.to_owned(), ());
        }
        let checked = self.checker.compile_with_scope(&scope, &source.text);
        checked.map(drop).map_err(|error| diagnose::parse_error(source, &error))
    }

    pub fn load(&self, engine: &Engine, source: Located) -> Result<Arc<Unit>> {
        let name = source.source().name.clone();
        if let Some(unit) = self.unit(&name) {
            return Ok(unit);
        }
        if lock(&self.loading).len() >= MAX_IMPORT_DEPTH {
            return Err(Error::input(format!(
                "imports go round in a circle, or over {MAX_IMPORT_DEPTH} deep"
            )));
        }
        let mut ast = engine.compile(&source.text).map_err(|error| diagnose::parse_error(&source, &error))?;
        ast.set_source(&name);

        let mut scope = Scope::new();
        lock(&self.loading).push((source.clone(), source.text.clone()));
        let ran = engine.run_ast_with_scope(&mut scope, &ast);
        let full_text = lock(&self.loading).pop().map(|(_, text)| text).unwrap_or_default();
        ran.map_err(|error| diagnose::run_error(self, &source, None, *error))?;

        let constants: HashMap<String, Dynamic> = (scope.iter())
            .filter_map(|(name, is_constant, value)| is_constant.then(|| (name.to_owned(), value)))
            .collect();
        self.check_names(&source, constants.keys().map(String::as_str))?;
        let imports = ast.statements().iter().filter(|statement| matches!(statement, rhai::Stmt::Import(..)));
        let callable = AST::new_with_source(imports.cloned(), Arc::clone(ast.shared_lib()), &name);
        let unit = Arc::new(Unit { source, ast, callable, constants, full_text });
        if let Ok(mut units) = self.units.write() {
            units.insert(name, Arc::clone(&unit));
        }
        Ok(unit)
    }

    fn import(&self, engine: &Engine, importer: &str, path: &str) -> Result<Arc<Module>> {
        let key = (importer.to_owned(), path.to_owned());
        if let Some(module) = lock(&self.modules).get(&key) {
            return Ok(Arc::clone(module));
        }
        // A later import would escape both the store's keys and watch mode.
        let Some((from, _)) = lock(&self.loading).last().cloned() else {
            return Err(Error::input("`import` must stand at the top level of a script file"));
        };
        let source = match path.strip_prefix(BUILT_IN_PREFIX) {
            Some(name) => catalog::module(name)?,
            None => {
                Located::whole(self.reads.source(&from.source().folder.join(path).with_extension("rhai"))?)
            }
        };
        let unit = self.load(engine, source)?;
        if let Some((_, text)) = lock(&self.loading).last_mut() {
            text.push_str(&unit.full_text);
        }
        let module = Module::eval_ast_as_new(Scope::new(), &unit.ast, engine);
        let module = Arc::new(module.map_err(|error| diagnose::run_error(self, &unit.source, None, *error))?);
        lock(&self.modules).insert(key, Arc::clone(&module));
        Ok(module)
    }
}

pub struct Imports(pub Arc<Library>);

impl ModuleResolver for Imports {
    fn resolve(
        &self,
        engine: &Engine,
        importer: Option<&str>,
        path: &str,
        at: Position,
    ) -> NativeResult<Arc<Module>> {
        self.0.import(engine, importer.unwrap_or_default(), path).map_err(|error| {
            let mut error = raise(error);
            error.set_position(at);
            error
        })
    }
}
