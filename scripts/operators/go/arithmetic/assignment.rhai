export const name = "arithmetic/assignment";
export const description = "turns a compound assignment, such as +=, into =";
export const language = "go";
export const sets = ["go-mutesting"];

export const kinds = "assignment_statement";
export const table = #{
    "+=": "=", "-=": "=", "*=": "=", "/=": "=", "%=": "=",
    "&=": "=", "|=": "=", "^=": "=", "<<=": "=", ">>=": "=", "&^=": "=",
};

export const examples = [#{ code: "x &^= mask", mutants: ["x = mask"] }];
