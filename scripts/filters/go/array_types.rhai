export const name = "filters/array_types";
export const description = "skips the length in an array type, which seldom compiles when changed";
export const language = "go";
export const sets = ["default"];

export const kinds = "array_type";

export const examples = [#{ code: "x := [2]int{1, 2}", skipped: ["[2]int"] }];

fn skips(node) { true }
