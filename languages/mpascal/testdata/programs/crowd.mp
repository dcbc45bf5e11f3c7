(* So many processes wait that they give up their stacks: in loops, calls, groups, JOINs, FORALLs and at a lock. *)
PROGRAM Crowd;
ARCHITECTURE SHARED(8);
CONST n = 2500;
VAR link: ARRAY [0..n] OF CHANNEL OF INTEGER; started, gate: CHANNEL OF INTEGER; door: SPINLOCK; i, total, depth: INTEGER;

PROCEDURE Pass(at: INTEGER);
VAR k, m: INTEGER;
BEGIN
  FOR k := 2 DOWNTO 1 DO link[at] := link[at - 1] + k;
  m := 0;
  REPEAT
    CASE m OF 0, 1: IF link[at - 1] > 0 THEN link[at] := at ELSE link[at] := -1 END;
    m := m + 1
  UNTIL m = 2
END;

FUNCTION Through: INTEGER;
VAR x: INTEGER;
  PROCEDURE Inner; BEGIN x := gate END;
BEGIN Inner; Through := x END;

PROCEDURE Descend(level: INTEGER; VAR answer: INTEGER);
VAR below, k: INTEGER;
BEGIN
  IF level < n THEN
    IF ODD(level) THEN BEGIN FORK Descend(level + 1, below); JOIN END
    ELSE FORALL k := 1 TO 1 DO Descend(level + 1, below);
  answer := below + 1
END;

BEGIN
  LOCK(door);
  FORK FORALL i := 1 TO n DO
    VAR x: INTEGER;
    BEGIN started := 1; x := Through; LOCK(door); total := total + x; UNLOCK(door) END;
  FOR i := 1 TO n DO depth := started;
  FORK FORALL i := 1 TO n GROUPING 2 DO Pass(i);
  FOR i := 1 TO n DO gate := i;
  FOR i := 1 TO 4 DO link[0] := i;
  WRITELN(link[n], ' ', link[n], ' ', link[n], ' ', link[n]);
  UNLOCK(door);
  JOIN; JOIN;
  Descend(1, depth);
  WRITELN(total, ' ', depth)
END.
