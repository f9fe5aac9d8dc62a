export const name = "expression/comparison";
export const description = "moves a boundary: swaps < and <=, and > and >=";
export const language = "go";
export const sets = ["default", "go-mutesting"];

export const kinds = "binary_expression";
export const table = #{ "<": "<=", "<=": "<", ">": ">=", ">=": ">" };

export const examples = [#{ code: "x := a < b", mutants: ["x := a <= b"] }];
