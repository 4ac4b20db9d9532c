BEGIN TRANSACTION;
CREATE TABLE surefoot_format (
	format INTEGER NOT NULL,
	PRIMARY KEY (format)
);
INSERT INTO "surefoot_format" VALUES(1);
CREATE TABLE surefoot_rows (
	workflow VARCHAR(200) NOT NULL,
	batch VARCHAR(200) NOT NULL,
	fingerprint VARCHAR(200) NOT NULL,
	number INTEGER NOT NULL,
	state VARCHAR(20) NOT NULL,
	owner TEXT NOT NULL,
	ended DOUBLE NOT NULL,
	swept BOOLEAN NOT NULL,
	details TEXT NOT NULL,
	PRIMARY KEY (workflow, batch, fingerprint)
);
INSERT INTO "surefoot_rows" VALUES('','default','fb48d4cd4fdd4ebaa28ea09089ce5f91',1,'unknown','desk 4242 5f0c1d2e3a4b6978',1700000001.5,0,'{"inputs":{"name":"Bo Ek","note":"One"},"reason":"","differences":[],"screenshot":"","app":"office.example","intent":{"watches":[{"change":{"table":"notes","where":{"person_id":"2"},"adds":[{"body":{"text":"One","form":""}}],"sets":[],"removes":[],"ignore":[]},"key":["id"],"before":[{"id":"1","person_id":"2","body":"A colleague wrote this"}],"mark":1}],"spelling":{"dates":null,"codes":{}}},"began":1700000001.0}');
INSERT INTO "surefoot_rows" VALUES('','default','b001c872c3b1fb52a776ca9a127cc991',2,'verified','desk 4242 5f0c1d2e3a4b6978',1700000002.5,0,'{"inputs":{"name":"Bo Ek","note":"Two"},"reason":"","differences":[],"screenshot":"","app":"office.example","intent":{"watches":[{"change":{"table":"notes","where":{"person_id":"2"},"adds":[{"body":{"text":"Two","form":""}}],"sets":[],"removes":[],"ignore":[]},"key":["id"],"before":[],"mark":1}],"spelling":{"dates":null,"codes":{}}},"began":1700000002.0}');
INSERT INTO "surefoot_rows" VALUES('','default','244fef761efc3f0be6c1bd1550a7c7da',3,'refuted','desk 4242 5f0c1d2e3a4b6978',1700000003.5,0,'{"inputs":{"name":"Bo Ek","note":"Three"},"reason":"","differences":[{"kind":"cut","where":"notes, body","expected":"Three","found":"Thr"}],"screenshot":"","app":"office.example","intent":{"watches":[{"change":{"table":"notes","where":{"person_id":"2"},"adds":[{"body":{"text":"Three","form":""}}],"sets":[],"removes":[],"ignore":[]},"key":["id"],"before":[],"mark":1}],"spelling":{"dates":null,"codes":{}}},"began":1700000003.0}');
CREATE INDEX surefoot_rows_by_time ON surefoot_rows (workflow, ended);
CREATE TABLE surefoot_pictures (
	workflow VARCHAR(200) NOT NULL,
	batch VARCHAR(200) NOT NULL,
	fingerprint VARCHAR(200) NOT NULL,
	png BLOB NOT NULL,
	PRIMARY KEY (workflow, batch, fingerprint)
);
CREATE TABLE surefoot_turns (
	workflow VARCHAR(200) NOT NULL,
	last DOUBLE NOT NULL,
	PRIMARY KEY (workflow)
);
COMMIT;
