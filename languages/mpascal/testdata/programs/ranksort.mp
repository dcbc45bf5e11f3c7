{ Rank sort, a product of matrices by nested FORALLs, and indices that are no integers. }
program RankSort(input, output);
const n = 12;
var values, final: array [1..n] of integer;
    a, b, c: array [1..4, 1..4] of integer;
    code: array ['a'..'e'] of integer;
    truth: array [false..true] of char;
    i, j, k: integer; letter: char; flag: boolean;
procedure PutInPlace(source: integer);
var j, rank: integer;
begin
  rank := 0;
  for j := 1 to n do
    if (values[j] < values[source]) or (values[j] = values[source]) and (j <= source) then rank := rank + 1;
  final[rank] := values[source]
end;
begin
  for i := 1 to n do values[i] := i * 7 mod 10;
  forall i := 1 to n grouping 5 do PutInPlace(i);
  for i := 1 to n do write(final[i]:2);
  writeln;
  forall i := 1 to 4 do forall j := 1 to 4 grouping 3 do begin a[i, j] := i + j; b[i, j] := i * j end;
  forall i := 1 to 4 do
    forall j := 1 to 4 do
      for k := 1 to 4 do c[i, j] := c[i, j] + a[i, k] * b[k, j];
  writeln(c[1, 1]:4, c[2, 3]:4, c[4, 4]:4, k:2);
  forall letter := 'a' to 'e' grouping 2 do code[letter] := ord(letter);
  forall flag := false to true grouping 2 do if flag then truth[flag] := 'T' else truth[flag] := 'F';
  writeln(code['a']:4, code['e']:4, truth[false]:2, truth[true])
end.
