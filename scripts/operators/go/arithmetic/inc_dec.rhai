export const name = "arithmetic/inc_dec";
export const description = "swaps ++ and --";
export const language = "go";
export const sets = ["default"];

export const kinds = ["inc_statement", "dec_statement"];
export const table = #{ "++": "--", "--": "++" };

export const examples = [#{ code: "i++; j--", mutants: ["i--; j--", "i++; j++"] }];
