PROGRAM Reading;
VAR c: CHAR; i, j, lines: INTEGER; x, y: REAL;
BEGIN
  READ(i, j, x); READLN(y); WRITELN(i, j:4, x:8:2, y:8:3);
  READ(i, c); WRITELN(i, ORD(c):3, EOLN:6); READLN;
  WHILE NOT EOF DO
  BEGIN
    lines := lines + 1; WRITE(lines:2, ':');
    WHILE NOT EOLN DO BEGIN READ(c); WRITE(c) END;
    READLN; WRITELN
  END;
  READLN; WRITELN(EOLN)
END.
