PROGRAM Numbers;
CONST big = 1000000007; minus = -big; half = 0.5; greeting = 'it''s here';
VAR i, j, seed: INTEGER; x: REAL; c: CHAR; b: BOOLEAN;
FUNCTION Next: INTEGER;
BEGIN seed := (seed * 48271) MOD 2147483647; Next := seed END;
BEGIN
  seed := 1;
  FOR i := -7 TO 7 DO
    FOR j := -3 TO 3 DO
      IF j <> 0 THEN WRITELN(i DIV j:3, i MOD j:3, i AND j:3, i OR j:3, i XOR j:3, NOT i:3, ODD(i):6, ABS(i), SQR(j):2, i / j:7:3);
  FOR i := 0 TO 62 DO WRITELN(seed SHL i:20, (seed + big) SHR i:11, minus, greeting:i DIV 4);
  FOR i := 1 TO 300 DO
  BEGIN
    x := Next; x := x / 1000 - 1000000; j := Next MOD 13;
    WHILE j > 0 DO BEGIN x := x / 10; j := j - 1 END;
    WRITELN(x:1:i MOD 9, x:i MOD 27, x:18:2, ROUND(x):9, TRUNC(x):9)
  END;
  FOR i := -400 TO 400 DO BEGIN x := i; x := x / 200; WRITELN(x:6:2, x:5:1, x:3:0, ROUND(x):3, x:9) END;
  FOR i := 1 TO 20 DO
  BEGIN
    x := i * half;
    WRITELN(SIN(x):12:8, COS(x):12:8, EXP(x):16:6, LN(x):12:8, SQRT(x):12:8, ARCTAN(x):12:8, -x * x:8:2, SQR(x):8:2)
  END;
  FOR c := 'e' DOWNTO 'a' DO WRITE(c, SUCC(c):2, PRED(c), ORD(c):4, CHR(ORD(c) - 32), c < 'c':6, '''');
  FOR b := FALSE TO TRUE DO WRITELN(b, NOT b:6, ORD(b), b < TRUE, b XOR TRUE, '':2, 2 + 3 * 4 - 5 DIV 2, 1 < 2.5)
END.
