export const name = "negation/minus";
export const description = "drops a minus sign";
export const language = "go";
export const sets = ["default"];

export const kinds = "unary_expression";
export const table = #{ "-": "" };

export const examples = [#{ code: "x := a - -b", mutants: ["x := a - b"] }];
