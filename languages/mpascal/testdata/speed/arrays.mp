PROGRAM Arrays;
CONST n = 1000; length = 2000; loop = 1;
VAR x, y, z: ARRAY [0..length] OF REAL; u, v: ARRAY [0..length] OF INTEGER; i, k: INTEGER; sum: REAL;
BEGIN
  FOR i := 0 TO length DO BEGIN x[i] := i; y[i] := 1; v[i] := i END;
  FOR k := 1 TO n DO
    CASE loop OF
      1: FOR i := 1 TO length - 1 DO y[i] := y[i] + 0.5 * x[i];
      2: FOR i := 1 TO length - 1 DO sum := sum + x[i] * y[i];
      3: FOR i := 1 TO length - 1 DO z[i] := (x[i - 1] + x[i] + x[i + 1]) / 3;
      4: FOR i := 1 TO length - 1 DO u[i] := u[i] + v[i]
    END;
  WRITELN(sum + y[7] + z[7] + u[7]:1:1)
END.
