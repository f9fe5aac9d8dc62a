// A filter keeps noise from being mutated. Use it with `hunt mutate --operators default,PATH`.

export const name = "filters/metrics";
export const description = "skips calls that only record metrics";
export const language = "go";

// The nodes to be asked about. A `pattern` will do as well.
export const kinds = "expression_statement";

// `hunt script test PATH` checks that just these parts of each piece of code are skipped.
export const examples = [#{ code: "metrics.Add(n + 1); save(n)", skipped: ["metrics.Add(n + 1)"] }];

// If true, neither the node nor anything inside it is mutated.
fn skips(node) { node.text.starts_with("metrics.") }
