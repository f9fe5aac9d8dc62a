export const name = "arithmetic/base";
export const description = "swaps + and -, and * and /; % becomes *";
export const language = "go";
export const sets = ["default", "go-mutesting"];

export const kinds = "binary_expression";
export const table = #{ "+": "-", "-": "+", "*": "/", "/": "*", "%": "*" };

export const examples = [#{ code: "x := a + b%c", mutants: ["x := a - b%c", "x := a + b*c"] }];
