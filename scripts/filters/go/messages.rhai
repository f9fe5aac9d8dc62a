export const name = "filters/messages";
export const description = "skips the wording of errors and panics";
export const language = "go";
export const sets = ["default"];

export const kinds = "argument_list";

export const examples = [
    #{ code: `f(fmt.Errorf("line %d", n+1), "a")`, skipped: [`("line %d", n+1)`] },
    #{ code: `panic("unreachable")`, skipped: [`("unreachable")`] },
];

fn skips(node) {
    switch node.previous.text {
        "errors.New" | "fmt.Errorf" | "errors.Errorf" | "panic" => true,
        _ => false,
    }
}
