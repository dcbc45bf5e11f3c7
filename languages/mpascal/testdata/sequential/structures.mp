PROGRAM Structures;
CONST n = 40;
TYPE tree = ^node;
     node = RECORD key: INTEGER; left, right: tree END;
     row = ARRAY [-2..2] OF INTEGER;
     shape = RECORD corner: RECORD x, y: REAL END; sides: row; tag: CHAR END;
VAR root: tree; i, j, k, moves: INTEGER; s, t: shape;
    grid: ARRAY ['a'..'c', FALSE..TRUE] OF row;
    sieve: ARRAY [2..1000] OF BOOLEAN;
    a, b: ARRAY [0..n] OF INTEGER;

PROCEDURE Insert(VAR t: tree; key: INTEGER);
BEGIN
  IF t = NIL THEN BEGIN NEW(t); t^.key := key; t^.left := NIL; t^.right := NIL END
  ELSE IF key < t^.key THEN Insert(t^.left, key) ELSE Insert(t^.right, key)
END;

PROCEDURE Drain(t: tree);
BEGIN
  IF t <> NIL THEN BEGIN WITH t^ DO BEGIN Drain(left); WRITE(key:3); Drain(right) END; DISPOSE(t) END
END;

PROCEDURE Hanoi(discs: INTEGER; a, b, c: CHAR);
  PROCEDURE Move;
    PROCEDURE Say; BEGIN moves := moves + discs; WRITE(a, b, ' ') END;
  BEGIN Say; Hanoi(discs - 1, c, b, a) END;
BEGIN IF discs > 0 THEN BEGIN Hanoi(discs - 1, a, c, b); Move END END;

FUNCTION Sum(r: row): INTEGER;
VAR i: INTEGER;
  PROCEDURE Give; BEGIN Sum := r[2] END;
BEGIN FOR i := -1 TO 2 DO r[i] := r[i] + r[i - 1]; Give END;

FUNCTION Noisy(x: INTEGER): BOOLEAN;
BEGIN WRITE('<', x, '>'); Noisy := x > 0 END;

BEGIN
  FOR k := 1 TO 2 DO BEGIN root := NIL; FOR i := 1 TO 20 DO Insert(root, i * 17 * k MOD 23); Drain(root); WRITELN END;
  Hanoi(4, 'a', 'b', 'c'); WRITELN(moves);
  WITH s, corner DO BEGIN x := 1; y := 2.5; tag := 'q'; FOR i := -2 TO 2 DO sides[i] := i * i END;
  t := s; s.sides[0] := 9; grid['b', TRUE] := s.sides; grid['c'] := grid['b'];
  WRITELN(t.corner.y:4:1, t.tag, Sum(t.sides):3, Sum(grid['c'][TRUE]):3, t.sides[2]:2, grid['c', FALSE, 1]:2);
  WRITELN('both ', Noisy(0) AND Noisy(1), Noisy(2) OR Noisy(3));
  FOR i := 2 TO 1000 DO sieve[i] := TRUE;
  i := 2;
  REPEAT
    j := i * i;
    WHILE j <= 1000 DO BEGIN sieve[j] := FALSE; j := j + i END;
    i := i + 1;
  UNTIL i > 31;
  k := 0; FOR i := 2 TO 1000 DO IF sieve[i] THEN k := k + 1; WRITELN(k);
  FOR i := 0 TO n DO a[i] := i;
  FOR i := 1 TO n DO a[i] := a[i] + a[i - 1];
  FOR i := n DOWNTO 1 DO b[i] := a[n - i] * 2;
  FOR i := 5 TO 4 DO b[i] := 0;
  FOR i := 0 TO n DO
    CASE i MOD 5 OF
      0, 4: WRITE(a[i]:4);
      1: ;
      2: IF ODD(i) THEN IF i > 20 THEN WRITE('x') ELSE WRITE('y');
      3: BEGIN WRITE(b[i]:5); END;
    END;
  WRITELN
END.
