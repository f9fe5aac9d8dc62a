export const name = "conditional/negated";
export const description = "turns a comparison into its opposite";
export const language = "go";
export const sets = ["default", "go-mutesting"];

export const kinds = "binary_expression";
export const table = #{ ">": "<=", "<=": ">", "<": ">=", ">=": "<", "==": "!=", "!=": "==" };

export const examples = [#{ code: "x := a < b || c == d", mutants: ["x := a >= b || c == d", "x := a < b || c != d"] }];
