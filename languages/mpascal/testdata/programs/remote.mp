(* What reaches another processor: local channels, references passed on, indices, opened records and the input. *)
PROGRAM Remote;
ARCHITECTURE TORUS(2);
TYPE pair = RECORD left, right: INTEGER END;
     wire = CHANNEL OF INTEGER;
VAR table: ARRAY [0..1, 0..1] OF INTEGER; p: pair; cell: ^pair; x, y, i, j: INTEGER; back: wire;

PROCEDURE Put(VAR target: INTEGER; value: INTEGER);
BEGIN target := value END;

PROCEDURE Fill(VAR r: pair);
BEGIN
  WITH r DO Put(left, %SELF);
  FORK (@3) Put(r.right, 30)
END;

PROCEDURE Home(VAR target: INTEGER);
BEGIN target := target + 1 END;

PROCEDURE Away(VAR target: INTEGER);
BEGIN FORK (@0) Home(target) END;

PROCEDURE Ask(VAR target: INTEGER);
BEGIN READLN(target) END;

PROCEDURE Gather(VAR sum: INTEGER);
VAR down: ARRAY [1..3] OF wire; up: wire; k, own: INTEGER;
  PROCEDURE Double(k: INTEGER);
  BEGIN up := 2 * down[k]; IF k = 3 THEN Put(own, 1000) END;
BEGIN
  FOR k := 1 TO 3 DO down[k] := k;
  FORALL k := 1 TO 3 GROUPING 2 DO (@k PORT down[k]) Double(k);
  sum := up + up + up + own
END;

BEGIN
  FORALL i := 0 TO 1 DO (@ 2 * i)
    FORALL j := 0 TO 1 DO (@ %SELF + j) BEGIN Put(table[i, j], 10 * %SELF + i + j) END;
  WRITELN(table[0, 0]:3, table[0, 1]:3, table[1, 0]:3, table[1, 1]:3);
  NEW(cell);
  FORK (@1) Fill(p); FORK (@2) Fill(cell^); JOIN; JOIN;
  WRITELN(p.left:3, p.right:3, cell^.left:3, cell^.right:3);
  x := 41; FORK (@1) Away(x); FORK (@2) Gather(y); JOIN; JOIN;
  WRITELN(x:3, y:5);
  FORK (@3) Ask(x); JOIN;
  READ(y);
  WRITELN(x:3, y:3);
  FOR i := 1 TO 3 DO BEGIN back := i; FORK (@i PORT back) back := 10 * back; JOIN; WRITE(back?:5, back:3) END;
  WRITELN
END.
