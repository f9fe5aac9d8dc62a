//! From selectors such as `default` and `-numbers/*` to operators and filters.

use std::sync::Arc;

use super::operator::{Matcher, Operator};
use crate::base::{Located, Result, did_you_mean};
use crate::script::{Kind, Script, Scripts, built_in_names};

/// The set that holds every built-in operator.
const ALL: &str = "all";
const DEFAULT: &str = "default";

pub struct Selection {
    pub operators: Vec<Arc<Operator>>,
    pub filters: Vec<Matcher>,
    /// The names of all operators, chosen or not.
    pub known: Vec<String>,
}

struct Candidate {
    script: Script,
    name: String,
    sets: Vec<String>,
    is_chosen: bool,
}

impl Candidate {
    fn new(script: Script) -> Result<Self> {
        let name = script.constant::<Option<String>>("name")?.unwrap_or_else(|| script.name());
        let mut sets: Vec<String> = script.constant("sets")?;
        sets.extend((script.kind() == Some(Kind::Operator)).then(|| ALL.to_owned()));
        Ok(Self { script, name, sets, is_chosen: false })
    }
}

impl Selection {
    /// Later selectors win. If the first takes something away, it is taken from `default`.
    pub fn load(scripts: &Scripts, selectors: &[Located]) -> Result<Self> {
        let built_in = [Kind::Operator, Kind::Filter]
            .into_iter()
            .flat_map(|kind| built_in_names(kind).into_iter().map(move |name| (kind, name)));
        let mut candidates = built_in
            .map(|(kind, name)| Candidate::new(scripts.built_in(kind, name)?))
            .collect::<Result<Vec<_>>>()?;
        let from_default = selectors
            .first()
            .is_none_or(|first| first.text.starts_with('-'))
            .then(|| Located::argument("operators", DEFAULT));

        for selector in from_default.iter().chain(selectors) {
            let is_chosen = !selector.text.starts_with('-');
            let wanted = selector.slice(usize::from(!is_chosen)..selector.text.len());
            if wanted.text.ends_with(".rhai") {
                let own = Candidate::new(scripts.load_any(&[Kind::Operator, Kind::Filter], &wanted)?)?;
                candidates.retain(|other| other.name != own.name);
                candidates.push(Candidate { is_chosen, ..own });
                continue;
            }
            let is_meant = |it: &&mut Candidate| {
                matches_name(&wanted.text, &it.name) || it.sets.contains(&wanted.text.to_lowercase())
            };
            if candidates.iter_mut().filter(is_meant).map(|it| it.is_chosen = is_chosen).count() == 0 {
                let names =
                    candidates.iter().flat_map(|it| it.sets.iter().chain([&it.name])).map(String::as_str);
                let guess = did_you_mean(&wanted.text, names).map(|guess| guess + " ").unwrap_or_default();
                return Err(wanted
                    .error(format!("no operator, filter or set is called `{}`", wanted.text))
                    .with_help(format!("{guess}`hunt script list` shows them all")));
            }
        }

        let is_operator = |it: &&Candidate| it.script.kind() == Some(Kind::Operator);
        let chosen = || candidates.iter().filter(|it| it.is_chosen);
        Ok(Self {
            operators: chosen()
                .filter(is_operator)
                .map(|it| Operator::new(it.script.clone()).map(Arc::new))
                .collect::<Result<_>>()?,
            filters: chosen()
                .filter(|it| !is_operator(it))
                .map(|it| Matcher::new(it.script.clone()))
                .collect::<Result<_>>()?,
            known: candidates.iter().filter(is_operator).map(|it| it.name.clone()).collect(),
        })
    }
}

/// Whether `glob`, in which `*` stands for any text, means the operator called `name`.
pub fn matches_name(glob: &str, name: &str) -> bool {
    globset::GlobBuilder::new(glob)
        .case_insensitive(true)
        .build()
        .is_ok_and(|glob| glob.compile_matcher().is_match(name))
}
