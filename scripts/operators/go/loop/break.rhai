export const name = "loop/break";
export const description = "swaps break and continue";
export const language = "go";
export const sets = ["default", "go-mutesting"];

export const kinds = ["break_statement", "continue_statement"];
export const table = #{ "break": "continue", "continue": "break" };

export const examples = [
    #{ code: "for { continue }", mutants: ["for { break }"] },
    #{ code: "rows: for { break rows }", mutants: ["rows: for { continue rows }"] },
];
