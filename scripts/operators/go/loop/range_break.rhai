export const name = "loop/range_break";
export const description = "leaves a range loop before its first turn";
export const language = "go";
export const sets = ["go-mutesting"];

export const kinds = "range_clause";
export const label = "loop left at once";

export const examples = [#{ code: "for _, x := range xs { f(x) }", mutants: ["for _, x := range xs { break; f(x) }"] }];

fn mutate(node) {
    let body = node.parent.field("body");
    #{ node: body, text: "{ break;" + body.text.sub_string(1) }
}
