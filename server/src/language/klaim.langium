grammar Klaim

import './ast-types'

// The grammar accepts a little more than the language, such as a formal in an `out`, where a check
// can explain the mistake better than a parser. Names are resolved by the analysis, not by
// cross-references. The words that are not reserved also count as ID (see token-builder.ts).
// `sleep(e)` is a Call, since a proc may hide it.

entry Program returns Program:
    (elements+=Element | '.' | ';')*;

Element returns Element:
    Use | Param | Proc | InputTrigger | TickTrigger | EndTrigger | ErrorTrigger | Upgrade | Invariant | Test | Statement;

Use returns Use:
    'use' path=StringLiteral;

Test returns Test:
    'test' name=StringLiteral body=Block;

Param returns Param:
    'param' name=Name ('=' value=Expression)?;

Proc returns Proc:
    daemon?='daemon'? 'proc' name=Name Parameters body=Block;

InputTrigger returns InputTrigger:
    'on' 'input' source=Name? Parameters clauses+=Clause* body=Block;

Clause returns Clause:
    word=('at' | 'as') name=Name
    | word='by' (name=Name '=')? value=Expression ('late' late=Expression)?
    | word='per' value=Expression
    | word='after' input=Name;

TickTrigger returns TickTrigger:
    'on' 'every' '(' period=Expression ')' ('at' name=Name)? body=Block;

EndTrigger returns EndTrigger:
    'on' 'end' body=Block;

ErrorTrigger returns ErrorTrigger:
    'on' 'error' '(' name=Name ')' body=Block;

Upgrade returns Upgrade:
    'on' 'upgrade' body=Block;

Invariant returns Invariant:
    'always' body=Block;

fragment Parameters:
    '(' (parameters+=Parameter (',' parameters+=Parameter)* ','?)? ')';

Parameter returns Parameter:
    (field=StringLiteral 'as')? name=Name (':' ^type=TypeName)?;

Block returns Block:
    '{' (statements+=Statement | '.' | ';')* '}';

// A bare block is an error, but parsing it keeps the body of a half-typed `if` alive in the editor.
Statement returns Statement:
    Newloc | Out | Take | Update | Eval | EvalBlock | Assignment | Call | Print | Assert
    | If | While | For | Choose | ChooseElement | Eventually | Par | Return | Nil | Block;

Newloc returns Newloc:
    'newloc' '(' name=Name (':' kind=Name (module=StringLiteral | columns=Columns)?)? ')';

Columns returns Columns:
    {Columns} '(' (names+=(Name | StringLiteral) (',' names+=(Name | StringLiteral))* ','?)? ')';

Out returns Out:
    'out' FieldsAtPlace;

Take returns Take:
    verb=('in' | 'read') FieldsAtPlace;

Probe returns Probe:
    verb=('inp' | 'readp') FieldsAtPlace ('within' within=Expression)?;

ReadAll returns ReadAll:
    'readall' FieldsAtPlace;

Update returns Update:
    'update' FieldsAtPlace;

fragment FieldsAtPlace:
    '(' (fields+=Field (',' fields+=Field)* ','?)? ')' '@' place=Place;

Field returns Field:
    Formal | Expression;

Formal returns Formal:
    '!' name=Name (':' ^type=TypeName)? ('from' from=Expression 'to' to=Expression)?;

Place returns Place:
    base=(Self | Reference) ('[' indexes+=Expression ']')*;

Eval returns Eval:
    'eval' '(' value=Expression ')' '@' place=Place;

EvalBlock returns Par:
    verb='eval' body=Block '@' place=Place;

Assignment returns Assignment:
    name=Name '=' value=(ReadAll | Expression);

Call returns Call:
    callee=Name '(' (args+=Expression (',' args+=Expression)* ','?)? ')';

Print returns Print:
    'print' '(' (args+=Expression (',' args+=Expression)* ','?)? ')';

Assert returns Assert:
    'assert' '(' condition=Expression (',' reason=Expression)? ','? ')';

If returns If:
    branches+=Branch ('else' branches+=Branch)* ('else' otherwise=Block)?;

Branch returns Branch:
    'if' condition=Expression body=Block;

While returns While:
    'while' condition=Expression body=Block;

For returns For:
    'for' name=Name 'in' items=Expression body=Block;

Choose returns Choose:
    'choose' blocks+=Block ('or' blocks+=Block)*;

ChooseElement returns ChooseElement:
    'choose' name=Name 'in' items=Expression;

Eventually returns Eventually:
    'eventually' body=Block;

Par returns Par:
    verb='par' (name=Name 'in' items=Expression)? body=Block;

Return returns Return:
    {Return} 'return' value=Expression?;

Nil returns Nil:
    {Nil} 'nil';

// Operators are kept flat and the compiler applies precedence. With a rule for each level,
// 200 nested brackets would overflow the stack, and so would a tree for a long sum.
Expression returns Expression:
    operands+=Operand
    (operators+=('or' | 'and' | '==' | '!=' | '<' | '<=' | '>' | '>=' | '??' | '+' | '-' | '*' | '/' | '%') operands+=Operand)*
    ('?' whenTrue=Expression ':' whenFalse=Expression)?;

// The parser lets a probe stand only at the start of a condition (see parser.ts).
Operand returns Operand:
    prefixes+=('not' | '-')*
    base=(Call | Reference | StringLiteral | NumberLiteral | WordLiteral | Self | Group | ListLiteral | RecordLiteral
        | ProcValue | Probe)
    ('[' indexes+=Expression ']')*;

ProcValue returns ProcValue:
    'proc' call=Call;

Group returns Group:
    '(' inner=Expression ')';

ListLiteral returns ListLiteral:
    {ListLiteral} '[' (items+=Expression (',' items+=Expression)* ','?)? ']';

RecordLiteral returns RecordLiteral:
    {RecordLiteral} '{' (entries+=RecordEntry (',' entries+=RecordEntry)* ','?)? '}';

RecordEntry returns RecordEntry:
    key=(Name | StringLiteral) ':' value=Expression;

StringLiteral returns StringLiteral:
    text=STRING;

NumberLiteral returns NumberLiteral:
    text=NUMBER;

WordLiteral returns WordLiteral:
    text=('true' | 'false' | 'null');

Self returns Self:
    {Self} 'self';

Reference returns Reference:
    text=ID;

Name returns Name:
    text=ID;

TypeName returns Name:
    text=(ID | 'proc');

hidden terminal WHITESPACE: /[\s\u200B]+/;
hidden terminal LINE_COMMENT: /\/\/[^\n\r]*/;
// Comments, strings and numbers take in their malformed kin, for the checks to explain.
hidden terminal BLOCK_COMMENT: /\/\*[^*]*(\*+[^*\/][^*]*)*\**\/?/;
terminal STRING: /"[^"\\\n\r]*(\\[^\n\r]?[^"\\\n\r]*)*"?|[“”][^“”\\\n\r]*(\\[^\n\r]?[^“”\\\n\r]*)*[“”]?/;
terminal NUMBER: /[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?\w*/;
terminal ID: /[\p{L}_][\p{L}\p{M}\p{Nd}_]*/u;
