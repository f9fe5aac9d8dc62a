export const name = "negation/not";
export const description = "drops a !";
export const language = "go";
export const sets = ["default"];

export const kinds = "unary_expression";
export const table = #{ "!": "" };

export const examples = [#{ code: "x := !ok", mutants: ["x := ok"] }];
