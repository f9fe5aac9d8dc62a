export const name = "booleans/flip";
export const description = "swaps true and false";
export const language = "go";
export const sets = ["default"];

export const kinds = ["true", "false"];
export const table = #{ "true": "false", "false": "true" };

export const examples = [#{ code: "f(true, false)", mutants: ["f(false, false)", "f(true, true)"] }];
