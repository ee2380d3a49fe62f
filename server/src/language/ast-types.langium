// Every child is optional, because any of them can be missing from half-typed text.

interface Program { elements: Element[] }

type Element = Use | Param | Proc | Trigger | Aside | Test | Statement;
type Trigger = InputTrigger | TickTrigger | EndTrigger | ErrorTrigger;
/** A block that runs in one go, outside the topology. */
type Aside = Invariant | Upgrade;

interface Use { path?: StringLiteral }
interface Param { name?: Name; value?: Expression }
interface Proc { daemon: boolean; name?: Name; parameters: Parameter[]; body?: Block }
interface InputTrigger { source?: Name; parameters: Parameter[]; clauses: Clause[]; body?: Block }
/** `at`, `as` and `by` can bind a name. */
interface Clause { word: 'at' | 'as' | 'by' | 'per' | 'after'; name?: Name; value?: Expression; late?: Expression; input?: Name }
interface TickTrigger { period?: Expression; name?: Name; body?: Block }
interface EndTrigger { body?: Block }
interface ErrorTrigger { name?: Name; body?: Block }
interface Upgrade { body?: Block }
interface Invariant { body?: Block }
interface Test { name?: StringLiteral; body?: Block }
interface Parameter { field?: StringLiteral; name?: Name; ^type?: Name }

type Statement =
    Newloc | Out | Take | Update | Eval | Assignment | Call | Print | Assert
    | If | While | For | Choose | ChooseElement | Eventually | Par | Return | Nil | Block;

interface Block { statements: Statement[] }
interface Newloc { name?: Name; kind?: Name; module?: StringLiteral; columns?: Columns }
interface Columns { names: (Name | StringLiteral)[] }

/** Anything of the form `verb(fields)@place`. */
type Access = Out | Take | Probe | ReadAll | Update;

interface Out { fields: Field[]; place?: Place }
interface Take { verb: 'in' | 'read'; fields: Field[]; place?: Place }
interface Probe { verb: 'inp' | 'readp'; fields: Field[]; place?: Place; within?: Expression }
interface ReadAll { fields: Field[]; place?: Place }
interface Update { fields: Field[]; place?: Place }

type Field = Formal | Expression;

interface Formal { name?: Name; ^type?: Name; from?: Expression; to?: Expression }
interface Place { base?: Self | Reference; indexes: Expression[] }

interface Eval { value?: Expression; place?: Place }
interface Assignment { name?: Name; value?: ReadAll | Expression }
interface Call { callee?: Name; args: Expression[] }
interface Print { args: Expression[] }
interface Assert { condition?: Expression; reason?: Expression }
interface If { branches: Branch[]; otherwise?: Block }
interface Branch { condition?: Expression; body?: Block }
interface While { condition?: Expression; body?: Block }
interface For { name?: Name; items?: Expression; body?: Block }
interface Choose { blocks: Block[] }
interface ChooseElement { name?: Name; items?: Expression }
interface Eventually { body?: Block }
/** `eval { … }@l` is one too. */
interface Par { verb: 'par' | 'eval'; name?: Name; items?: Expression; body?: Block; place?: Place }
interface Return { value?: Expression }
interface Nil {}

interface Expression { operands: Operand[]; operators: string[]; whenTrue?: Expression; whenFalse?: Expression }
interface Operand { prefixes: string[]; base?: Term; indexes: Expression[] }

type Term =
    Call | Reference | StringLiteral | NumberLiteral | WordLiteral | Self | Group | ListLiteral | RecordLiteral
    | ProcValue | Probe;

interface ProcValue { call?: Call }
interface Group { inner?: Expression }
interface ListLiteral { items: Expression[] }
interface RecordLiteral { entries: RecordEntry[] }
interface RecordEntry { key?: Name | StringLiteral; value?: Expression }
interface StringLiteral { text: string }
interface NumberLiteral { text: string }
interface WordLiteral { text: 'true' | 'false' | 'null' }
interface Self {}

/** A name that is read. `_` is one too. */
interface Reference { text: string }

/** A name in any other role. */
interface Name { text: string }
