export const name = "arithmetic/assign_invert";
export const description = "swaps += and -=, and *= and /=; %= becomes *=";
export const language = "go";
export const sets = ["default", "go-mutesting"];

export const kinds = "assignment_statement";
export const table = #{ "+=": "-=", "-=": "+=", "*=": "/=", "/=": "*=", "%=": "*=" };

export const examples = [#{ code: "x += 2", mutants: ["x -= 2"] }, #{ code: "x = 2", mutants: [] }];
