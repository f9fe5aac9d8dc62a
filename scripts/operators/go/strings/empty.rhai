export const name = "strings/empty";
export const description = "empties a string, or fills an empty one";
export const language = "go";
export const sets = ["default"];

export const kinds = ["interpreted_string_literal", "raw_string_literal"];

export const examples = [
    #{ code: `f("a", "")`, mutants: [`f("", "")`, `f("a", "mutant")`] },
    #{ code: `m := map[string]int{"a": 1}`, mutants: [`m := map[string]int{"mutant": 1}`] },
    #{ code: `switch s { case "a": }`, mutants: [`switch s { case "mutant": }`] },
    #{ code: `type T struct { A int "tag" }`, mutants: [] },
];

fn mutate(node) {
    let parent = node.parent;
    if parent.is_a("import_spec|field_declaration") { return; }
    // Keys and cases must differ from each other, and one of the others may well be empty.
    let is_key = parent.role == "key" || parent.parent.is_a("expression_case");
    if is_key || node.text.bytes == 2 { `"mutant"` } else { `""` }
}
