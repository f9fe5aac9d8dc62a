export const name = "filters/capacity";
export const description = "skips the room that make reserves for an empty slice or a map";
export const language = "go";
export const sets = ["default"];

export const kinds = "argument_list";

export const examples = [
    #{ code: "f(make([]int, 0, n+1), make(map[K]V, n*m))", skipped: ["([]int, 0, n+1)", "(map[K]V, n*m)"] },
    #{ code: "f(make([]int, n+1), make(chan int, 1))", skipped: [] },
];

fn skips(node) {
    if node.previous.text != "make" { return false; }
    let given = node.children;
    (given.len() == 2 && given[0].is_a("map_type")) || (given.len() == 3 && given[1].text == "0")
}
