export const name = "filters/concatenation";
export const description = "skips + between evident strings, which cannot become -";
export const language = "go";
export const sets = ["default"];

export const kinds = "binary_expression";

export const examples = [
    #{ code: `x := a + "/" + b`, skipped: [`a + "/" + b`, `a + "/"`] },
    #{ code: `x := a + strconv.Itoa(n)`, skipped: [`a + strconv.Itoa(n)`] },
    #{ code: `x := len("a") + b`, skipped: [] },
    #{ code: `x := "a" + s[i+1:]`, skipped: [] },
];

// A filter hides all that is inside a node, so one that also computes is left alone.
fn skips(node) {
    node.field("operator").text == "+" && is_string(node) && node.inside("int_literal|func_literal").is_empty()
        && node.inside("binary_expression").all(|it| it.parent.is_a("binary_expression"))
}

fn is_string(node) {
    // Sums lean left, and a long one would be too deep for recursion.
    while node.is_a("binary_expression") {
        if is_string(node.field("right")) { return true; }
        node = node.field("left");
    }
    node.is_a("interpreted_string_literal|raw_string_literal")
        || (node.is_a("call_expression") && node.field("function").text in ["string", "fmt.Sprintf", "strconv.Itoa"])
}
