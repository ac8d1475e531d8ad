BEGIN TRANSACTION;
CREATE TABLE reviewer_cards (
	learner VARCHAR(64) NOT NULL, 
	id VARCHAR(64) NOT NULL, 
	format SMALLINT NOT NULL, 
	course TEXT, 
	document TEXT, 
	section TEXT, 
	front TEXT NOT NULL, 
	back TEXT NOT NULL, 
	fingerprint VARCHAR(64) NOT NULL, 
	citations JSON NOT NULL, 
	origin VARCHAR(16) NOT NULL, 
	edited BOOLEAN NOT NULL, 
	suspended BOOLEAN NOT NULL, 
	created DATETIME NOT NULL, 
	reviews INTEGER NOT NULL, 
	lapses INTEGER NOT NULL, 
	wanted DATE NOT NULL, 
	seen DATE, 
	days_seen INTEGER NOT NULL, 
	stability DOUBLE, 
	difficulty DOUBLE, 
	due DATE NOT NULL, 
	PRIMARY KEY (learner, id)
);
INSERT INTO "reviewer_cards" VALUES('me','f73ffd4cfd07198d',1,NULL,'cell-transport.md','How things get into and out of cells > Osmosis','Which of the following best describes osmosis?

- The diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one
- The movement of a substance against its concentration gradient, using energy from the cell
- The movement of a substance down its gradient through a protein in the membrane
- The process in which a vesicle fuses with the plasma membrane and releases its contents outside the cell','The diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one

Osmosis is the diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one.','e36f73e36c15da78','[{"document": "cell-transport.md", "document_id": "af22c75a831a9967", "version": 1, "page": null, "section": "How things get into and out of cells > Osmosis", "quote": "Osmosis is the diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one.", "passage": "324920e3d9dffb10", "url": null}]','mistake',0,0,'2026-12-25 13:14:44.617757',1,0,'2026-12-27','2026-12-25',1,2.3065,2.11810397045901588342e+00,'2026-12-27');
CREATE TABLE reviewer_fittings (
	learner VARCHAR(64) NOT NULL, 
	format SMALLINT NOT NULL, 
	day DATE NOT NULL, 
	exams JSON NOT NULL, 
	PRIMARY KEY (learner)
);
CREATE TABLE reviewer_receipts (
	learner VARCHAR(64) NOT NULL, 
	id VARCHAR(64) NOT NULL, 
	format SMALLINT NOT NULL, 
	cards JSON NOT NULL, 
	PRIMARY KEY (learner, id)
);
CREATE TABLE reviewer_tries (
	learner VARCHAR(64) NOT NULL, 
	id VARCHAR(64) NOT NULL, 
	format SMALLINT NOT NULL, 
	item VARCHAR(64) NOT NULL, 
	quiz VARCHAR(64), 
	number INTEGER, 
	chosen INTEGER, 
	correct BOOLEAN NOT NULL, 
	rating VARCHAR(8), 
	counts BOOLEAN NOT NULL, 
	course TEXT, 
	document TEXT, 
	section TEXT, 
	day DATE NOT NULL, 
	at DATETIME NOT NULL, 
	PRIMARY KEY (learner, id)
);
INSERT INTO "reviewer_tries" VALUES('me','ad288d8d54d782ad',1,'f73ffd4cfd07198d','ebde9def54c24557',1,2,0,NULL,1,NULL,'cell-transport.md','How things get into and out of cells > Osmosis','2026-12-25','2026-12-25 13:14:44.617757');
INSERT INTO "reviewer_tries" VALUES('me','eac43263127f0a8e',1,'f73ffd4cfd07198d',NULL,NULL,NULL,1,'good',1,NULL,'cell-transport.md','How things get into and out of cells > Osmosis','2026-12-25','2026-12-25 13:14:44.915839');
CREATE TABLE reviewer_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT reviewer_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "reviewer_version" VALUES('0001');
CREATE TABLE reviewer_withdrawals (
	learner VARCHAR(64) NOT NULL, 
	quiz VARCHAR(64) NOT NULL, 
	number INTEGER NOT NULL, 
	format SMALLINT NOT NULL, 
	PRIMARY KEY (learner, quiz, number)
);
CREATE INDEX reviewer_cards_fingerprint ON reviewer_cards (learner, fingerprint);
CREATE INDEX reviewer_cards_due ON reviewer_cards (learner, suspended, due);
CREATE INDEX reviewer_cards_created ON reviewer_cards (learner, created, id);
CREATE INDEX reviewer_tries_quiz ON reviewer_tries (learner, quiz);
CREATE INDEX reviewer_tries_item ON reviewer_tries (learner, item);
COMMIT;
