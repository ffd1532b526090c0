SET 'pipeline.name' = 'from the script';
CREATE TABLE numbers (n INT) WITH ('connector' = 'in-house');
CREATE TABLE copies (n INT) WITH ('connector' = 'print');
CREATE VIEW scaled AS SELECT n * ${factor} AS n FROM numbers;
INSERT INTO copies SELECT n FROM scaled;
