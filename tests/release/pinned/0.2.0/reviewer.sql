BEGIN TRANSACTION;
CREATE TABLE reviewer_assignments (
	learner VARCHAR(64) NOT NULL, 
	quiz VARCHAR(64) NOT NULL, 
	format SMALLINT NOT NULL, 
	class_id VARCHAR(64) NOT NULL, 
	state VARCHAR(16) NOT NULL, 
	original JSON NOT NULL, 
	paper JSON NOT NULL, 
	upheld JSON NOT NULL, 
	due DATETIME, 
	created DATETIME NOT NULL, 
	PRIMARY KEY (learner, quiz)
);
INSERT INTO "reviewer_assignments" VALUES('teacher','cf3d312abcdbdd53',1,'1257780882705fcc','assigned','{"id": "cf3d312abcdbdd53", "kind": "quiz", "title": "Quiz: Biology", "text": "**1.** The _____ is the flexible boundary that separates the inside of a cell from its surroundings.\n\n- A) Concentration gradient\n- B) Sodium-potassium pump\n- C) Phospholipid\n- D) Plasma membrane\n\n**2.** _____ is the diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one.\n\n- A) Osmosis\n- B) Facilitated diffusion\n- C) Exocytosis\n- D) Endocytosis\n\n**3.** _____ is the net movement of particles from a region of higher concentration to a region of lower concentration.\n\n- A) Solute\n- B) Diffusion\n- C) Active transport\n- D) Equilibrium", "engine": "offline", "citations": [], "verdict": {"status": "verified", "method": "code", "issues": []}, "notices": [], "questions": [{"id": "q1", "question": "The _____ is the flexible boundary that separates the inside of a cell from its surroundings.", "options": ["Concentration gradient", "Sodium-potassium pump", "Phospholipid", "Plasma membrane"], "answer_index": 3, "explanation": "The plasma membrane is the flexible boundary that separates the inside of a cell from its surroundings.", "citations": [{"document": "cell-transport.md", "document_id": "92779efc55fd227b", "version": 1, "page": null, "section": "How things get into and out of cells > The plasma membrane", "quote": "The plasma membrane is the flexible boundary that separates the inside of a cell from its surroundings.", "passage": "a39b0de95617deff", "url": null}], "form": "choice", "marks": 1, "expected": null, "accepted": [], "calculation": null, "scheme": []}, {"id": "q2", "question": "_____ is the diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one.", "options": ["Osmosis", "Facilitated diffusion", "Exocytosis", "Endocytosis"], "answer_index": 0, "explanation": "Osmosis is the diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one.", "citations": [{"document": "cell-transport.md", "document_id": "92779efc55fd227b", "version": 1, "page": null, "section": "How things get into and out of cells > Osmosis", "quote": "Osmosis is the diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one.", "passage": "f93dca671377c118", "url": null}], "form": "choice", "marks": 1, "expected": null, "accepted": [], "calculation": null, "scheme": []}, {"id": "q3", "question": "_____ is the net movement of particles from a region of higher concentration to a region of lower concentration.", "options": ["Solute", "Diffusion", "Active transport", "Equilibrium"], "answer_index": 1, "explanation": "Diffusion is the net movement of particles from a region of higher concentration to a region of lower concentration.", "citations": [{"document": "cell-transport.md", "document_id": "92779efc55fd227b", "version": 1, "page": null, "section": "How things get into and out of cells > Diffusion", "quote": "Diffusion is the net movement of particles from a region of higher concentration to a region of lower concentration.", "passage": "95a3b03591a6ae9e", "url": null}], "form": "choice", "marks": 1, "expected": null, "accepted": [], "calculation": null, "scheme": []}], "minutes": null}','{"id": "cf3d312abcdbdd53", "kind": "quiz", "title": "Quiz: Biology", "text": "**1.** The _____ is the flexible boundary that separates the inside of a cell from its surroundings.\n\n- A) Concentration gradient\n- B) Sodium-potassium pump\n- C) Phospholipid\n- D) Plasma membrane\n\n**2.** _____ is the diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one.\n\n- A) Osmosis\n- B) Facilitated diffusion\n- C) Exocytosis\n- D) Endocytosis\n\n**3.** _____ is the net movement of particles from a region of higher concentration to a region of lower concentration.\n\n- A) Solute\n- B) Diffusion\n- C) Active transport\n- D) Equilibrium", "engine": "offline", "citations": [], "verdict": {"status": "verified", "method": "code", "issues": []}, "notices": [], "questions": [{"id": "q1", "question": "The _____ is the flexible boundary that separates the inside of a cell from its surroundings.", "options": ["Concentration gradient", "Sodium-potassium pump", "Phospholipid", "Plasma membrane"], "answer_index": 3, "explanation": "The plasma membrane is the flexible boundary that separates the inside of a cell from its surroundings.", "citations": [{"document": "cell-transport.md", "document_id": "92779efc55fd227b", "version": 1, "page": null, "section": "How things get into and out of cells > The plasma membrane", "quote": "The plasma membrane is the flexible boundary that separates the inside of a cell from its surroundings.", "passage": "a39b0de95617deff", "url": null}], "form": "choice", "marks": 1, "expected": null, "accepted": [], "calculation": null, "scheme": []}, {"id": "q2", "question": "_____ is the diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one.", "options": ["Osmosis", "Facilitated diffusion", "Exocytosis", "Endocytosis"], "answer_index": 0, "explanation": "Osmosis is the diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one.", "citations": [{"document": "cell-transport.md", "document_id": "92779efc55fd227b", "version": 1, "page": null, "section": "How things get into and out of cells > Osmosis", "quote": "Osmosis is the diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one.", "passage": "f93dca671377c118", "url": null}], "form": "choice", "marks": 1, "expected": null, "accepted": [], "calculation": null, "scheme": []}, {"id": "q3", "question": "_____ is the net movement of particles from a region of higher concentration to a region of lower concentration.", "options": ["Solute", "Diffusion", "Active transport", "Equilibrium"], "answer_index": 1, "explanation": "Diffusion is the net movement of particles from a region of higher concentration to a region of lower concentration.", "citations": [{"document": "cell-transport.md", "document_id": "92779efc55fd227b", "version": 1, "page": null, "section": "How things get into and out of cells > Diffusion", "quote": "Diffusion is the net movement of particles from a region of higher concentration to a region of lower concentration.", "passage": "95a3b03591a6ae9e", "url": null}], "form": "choice", "marks": 1, "expected": null, "accepted": [], "calculation": null, "scheme": []}], "minutes": null}','{"3": "We have not covered it."}',NULL,'2026-12-31 06:15:42.692745');
INSERT INTO "reviewer_assignments" VALUES('teacher','0b14dec18b6ee4bd',1,'1257780882705fcc','assigned','{"id": "0b14dec18b6ee4bd", "kind": "quiz", "title": "Mock exam: Biology", "text": "**1.** _____ is the movement of a substance against its concentration gradient, using energy from the cell.\n\n- A) Facilitated diffusion\n- B) Active transport\n- C) Turgor pressure\n- D) Endocytosis\n\n**2.** A(n) _____ is a difference in the concentration of a substance between two places.", "engine": "offline", "citations": [], "verdict": {"status": "verified", "method": "code", "issues": []}, "notices": [], "questions": [{"id": "q1", "question": "_____ is the movement of a substance against its concentration gradient, using energy from the cell.", "options": ["Facilitated diffusion", "Active transport", "Turgor pressure", "Endocytosis"], "answer_index": 1, "explanation": "Active transport is the movement of a substance against its concentration gradient, using energy from the cell.", "citations": [{"document": "cell-transport.md", "document_id": "92779efc55fd227b", "version": 1, "page": null, "section": "How things get into and out of cells > Active transport", "quote": "Active transport is the movement of a substance against its concentration gradient, using energy from the cell.", "passage": "0d005024b50e5cee", "url": null}], "form": "choice", "marks": 1, "expected": null, "accepted": [], "calculation": null, "scheme": []}, {"id": "q2", "question": "A(n) _____ is a difference in the concentration of a substance between two places.", "options": [], "answer_index": -1, "explanation": "A concentration gradient is a difference in the concentration of a substance between two places.", "citations": [{"document": "cell-transport.md", "document_id": "92779efc55fd227b", "version": 1, "page": null, "section": "How things get into and out of cells > Diffusion", "quote": "A concentration gradient is a difference in the concentration of a substance between two places.", "passage": "95a3b03591a6ae9e", "url": null}], "form": "cloze", "marks": 1, "expected": "concentration gradient", "accepted": [], "calculation": null, "scheme": []}], "minutes": 10}','{"id": "0b14dec18b6ee4bd", "kind": "quiz", "title": "Mock exam: Biology", "text": "**1.** _____ is the movement of a substance against its concentration gradient, using energy from the cell.\n\n- A) Facilitated diffusion\n- B) Active transport\n- C) Turgor pressure\n- D) Endocytosis\n\n**2.** A(n) _____ is a difference in the concentration of a substance between two places.", "engine": "offline", "citations": [], "verdict": {"status": "verified", "method": "code", "issues": []}, "notices": [], "questions": [{"id": "q1", "question": "_____ is the movement of a substance against its concentration gradient, using energy from the cell.", "options": ["Facilitated diffusion", "Active transport", "Turgor pressure", "Endocytosis"], "answer_index": 1, "explanation": "Active transport is the movement of a substance against its concentration gradient, using energy from the cell.", "citations": [{"document": "cell-transport.md", "document_id": "92779efc55fd227b", "version": 1, "page": null, "section": "How things get into and out of cells > Active transport", "quote": "Active transport is the movement of a substance against its concentration gradient, using energy from the cell.", "passage": "0d005024b50e5cee", "url": null}], "form": "choice", "marks": 1, "expected": null, "accepted": [], "calculation": null, "scheme": []}, {"id": "q2", "question": "A(n) _____ is a difference in the concentration of a substance between two places.", "options": [], "answer_index": -1, "explanation": "A concentration gradient is a difference in the concentration of a substance between two places.", "citations": [{"document": "cell-transport.md", "document_id": "92779efc55fd227b", "version": 1, "page": null, "section": "How things get into and out of cells > Diffusion", "quote": "A concentration gradient is a difference in the concentration of a substance between two places.", "passage": "95a3b03591a6ae9e", "url": null}], "form": "cloze", "marks": 1, "expected": "concentration gradient", "accepted": [], "calculation": null, "scheme": []}], "minutes": 10}','{}',NULL,'2026-12-31 06:15:42.724653');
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
	due DATE NOT NULL, question JSON, 
	PRIMARY KEY (learner, id)
);
INSERT INTO "reviewer_cards" VALUES('me','f73ffd4cfd07198d',1,NULL,'cell-transport.md','How things get into and out of cells > Osmosis','What does your material say of “osmosis”?','The diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one

Osmosis is the diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one.','0f9c394b9cc22063','[{"document": "cell-transport.md", "document_id": "af22c75a831a9967", "version": 1, "page": null, "section": "How things get into and out of cells > Osmosis", "quote": "Osmosis is the diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one.", "passage": "324920e3d9dffb10", "url": null}]','mistake',0,0,'2026-12-31 06:15:40.151688',1,0,'2027-01-02','2026-12-31',1,2.3065,2.11810397045901588342e+00,'2027-01-02',NULL);
INSERT INTO "reviewer_cards" VALUES('sitter','673b195567b68d05',1,'Biology','cell-transport.md','How things get into and out of cells > The plasma membrane','The _____ is the flexible boundary that separates the inside of a cell from its surroundings.','Plasma membrane

The plasma membrane is the flexible boundary that separates the inside of a cell from its surroundings.','049ec11e52ca32bd','[{"document": "cell-transport.md", "document_id": "399fdf2ec7fd4c0d", "version": 1, "page": null, "section": "How things get into and out of cells > The plasma membrane", "quote": "The plasma membrane is the flexible boundary that separates the inside of a cell from its surroundings.", "passage": "1cec8d6dcc106c39", "url": null}]','mistake',0,0,'2026-12-31 06:15:41.777458',0,0,'2026-12-31',NULL,0,NULL,NULL,'2026-12-31',NULL);
INSERT INTO "reviewer_cards" VALUES('sitter','4065dc8e05b94bc4',1,'Biology','cell-transport.md','How things get into and out of cells > Osmosis','_____ is the diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one.','Osmosis

Osmosis is the diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one.','c413eb34b6d891da','[{"document": "cell-transport.md", "document_id": "399fdf2ec7fd4c0d", "version": 1, "page": null, "section": "How things get into and out of cells > Osmosis", "quote": "Osmosis is the diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one.", "passage": "99b14cd6e557c2a7", "url": null}]','mistake',0,0,'2026-12-31 06:15:41.800947',0,0,'2026-12-31',NULL,0,NULL,NULL,'2026-12-31','{"id": "c5cb7ea6f24653c4", "question": "_____ is the diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one.", "options": [], "answer_index": -1, "explanation": "Osmosis is the diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one.", "citations": [{"document": "cell-transport.md", "document_id": "399fdf2ec7fd4c0d", "version": 1, "page": null, "section": "How things get into and out of cells > Osmosis", "quote": "Osmosis is the diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one.", "passage": "99b14cd6e557c2a7", "url": null}], "form": "cloze", "marks": 1, "expected": "Osmosis", "accepted": [], "calculation": null, "scheme": []}');
INSERT INTO "reviewer_cards" VALUES('sitter','19ea548629b0e2db',1,'Biology','cell-transport.md','How things get into and out of cells > Active transport','_____ is the movement of a substance against its concentration gradient, using energy from the cell.','Active transport

Active transport is the movement of a substance against its concentration gradient, using energy from the cell.','9dae70ca64c0a2c1','[{"document": "cell-transport.md", "document_id": "399fdf2ec7fd4c0d", "version": 1, "page": null, "section": "How things get into and out of cells > Active transport", "quote": "Active transport is the movement of a substance against its concentration gradient, using energy from the cell.", "passage": "69259337d9b8a245", "url": null}]','mistake',0,0,'2026-12-31 06:15:41.837112',0,0,'2026-12-31',NULL,0,NULL,NULL,'2026-12-31',NULL);
INSERT INTO "reviewer_cards" VALUES('sitter','130eb82f02beebde',1,'Biology','cell-transport.md','How things get into and out of cells > Osmosis','A(n) _____ is a channel protein that lets water pass through the membrane quickly.','Aquaporin

An aquaporin is a channel protein that lets water pass through the membrane quickly.','61d8fab3ab4bb5ef','[{"document": "cell-transport.md", "document_id": "399fdf2ec7fd4c0d", "version": 1, "page": null, "section": "How things get into and out of cells > Osmosis", "quote": "An aquaporin is a channel protein that lets water pass through the membrane quickly.", "passage": "baa60fcd874480ea", "url": null}]','mistake',0,0,'2026-12-31 06:15:42.100590',0,0,'2026-12-31',NULL,0,NULL,NULL,'2026-12-31',NULL);
INSERT INTO "reviewer_cards" VALUES('sitter','fcc5374d1bcfa642',1,'Biology','cell-transport.md','How things get into and out of cells > The plasma membrane','A(n) _____ is a molecule with a head that mixes with water and two oily tails that avoid it.','phospholipid

A phospholipid is a molecule with a head that mixes with water and two oily tails that avoid it.','2be336b04e78a333','[{"document": "cell-transport.md", "document_id": "399fdf2ec7fd4c0d", "version": 1, "page": null, "section": "How things get into and out of cells > The plasma membrane", "quote": "A phospholipid is a molecule with a head that mixes with water and two oily tails that avoid it.", "passage": "1cec8d6dcc106c39", "url": null}]','mistake',0,0,'2026-12-31 06:15:42.100590',0,0,'2026-12-31',NULL,0,NULL,NULL,'2026-12-31','{"id": "177855275ece5e53", "question": "A(n) _____ is a molecule with a head that mixes with water and two oily tails that avoid it.", "options": [], "answer_index": -1, "explanation": "A phospholipid is a molecule with a head that mixes with water and two oily tails that avoid it.", "citations": [{"document": "cell-transport.md", "document_id": "399fdf2ec7fd4c0d", "version": 1, "page": null, "section": "How things get into and out of cells > The plasma membrane", "quote": "A phospholipid is a molecule with a head that mixes with water and two oily tails that avoid it.", "passage": "1cec8d6dcc106c39", "url": null}], "form": "cloze", "marks": 1, "expected": "phospholipid", "accepted": [], "calculation": null, "scheme": []}');
INSERT INTO "reviewer_cards" VALUES('sitter','7855d7cfc9ad349d',1,NULL,NULL,NULL,'neap tide','the weakest tide','5181b4d6875d5c4f','[]','import',0,0,'2026-12-31 06:15:42.270063',0,0,'2026-12-31',NULL,0,NULL,NULL,'2026-12-31',NULL);
INSERT INTO "reviewer_cards" VALUES('member','673b195567b68d05',1,'Biology','cell-transport.md','How things get into and out of cells > The plasma membrane','The _____ is the flexible boundary that separates the inside of a cell from its surroundings.','Plasma membrane

The plasma membrane is the flexible boundary that separates the inside of a cell from its surroundings.','049ec11e52ca32bd','[{"document": "cell-transport.md", "document_id": "92779efc55fd227b", "version": 1, "page": null, "section": "How things get into and out of cells > The plasma membrane", "quote": "The plasma membrane is the flexible boundary that separates the inside of a cell from its surroundings.", "passage": "a39b0de95617deff", "url": null}]','mistake',0,0,'2026-12-31 06:15:42.745411',0,0,'2026-12-31',NULL,0,NULL,NULL,'2026-12-31',NULL);
CREATE TABLE reviewer_fittings (
	learner VARCHAR(64) NOT NULL, 
	format SMALLINT NOT NULL, 
	day DATE NOT NULL, 
	exams JSON NOT NULL, 
	PRIMARY KEY (learner)
);
INSERT INTO "reviewer_fittings" VALUES('member',1,'2026-12-31','[{"date": "2027-01-30", "source": "class", "course": "Biology", "documents": null}]');
CREATE TABLE reviewer_objections (
	learner VARCHAR(64) NOT NULL, 
	quiz VARCHAR(64) NOT NULL, 
	number INTEGER NOT NULL, 
	format SMALLINT NOT NULL, 
	attempt VARCHAR(64) NOT NULL, 
	answer TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	waiting BOOLEAN NOT NULL, 
	PRIMARY KEY (learner, quiz, number)
);
INSERT INTO "reviewer_objections" VALUES('member','cf3d312abcdbdd53',1,1,'84433e43db64928b','Phospholipid','Mine is right too.',1);
CREATE TABLE reviewer_papers (
	learner VARCHAR(64) NOT NULL, 
	quiz VARCHAR(64) NOT NULL, 
	format SMALLINT NOT NULL, 
	paper JSON NOT NULL, 
	course TEXT, 
	timezone VARCHAR(64), 
	ends DATETIME, 
	handed_in DATETIME, 
	PRIMARY KEY (learner, quiz)
);
INSERT INTO "reviewer_papers" VALUES('sitter','c5b0eaa5ff86a6a0',1,'{"id": "c5b0eaa5ff86a6a0", "kind": "quiz", "title": "Mock exam: Biology", "text": "**1.** A(n) _____ is a channel protein that lets water pass through the membrane quickly.\n\n- A) Sodium-potassium pump\n- B) Vesicle\n- C) Concentration gradient\n- D) Aquaporin\n\n**2.** A(n) _____ is a molecule with a head that mixes with water and two oily tails that avoid it.\n\n**3.** Explain what \u201csodium-potassium pump\u201d means. *(2 marks)*", "engine": "offline", "citations": [], "verdict": {"status": "verified", "method": "code", "issues": []}, "notices": [], "questions": [{"id": "60269633e98482fb", "question": "A(n) _____ is a channel protein that lets water pass through the membrane quickly.", "options": ["Sodium-potassium pump", "Vesicle", "Concentration gradient", "Aquaporin"], "answer_index": 3, "explanation": "An aquaporin is a channel protein that lets water pass through the membrane quickly.", "citations": [{"document": "cell-transport.md", "document_id": "399fdf2ec7fd4c0d", "version": 1, "page": null, "section": "How things get into and out of cells > Osmosis", "quote": "An aquaporin is a channel protein that lets water pass through the membrane quickly.", "passage": "baa60fcd874480ea", "url": null}], "form": "choice", "marks": 1, "expected": null, "accepted": [], "calculation": null, "scheme": []}, {"id": "177855275ece5e53", "question": "A(n) _____ is a molecule with a head that mixes with water and two oily tails that avoid it.", "options": [], "answer_index": -1, "explanation": "A phospholipid is a molecule with a head that mixes with water and two oily tails that avoid it.", "citations": [{"document": "cell-transport.md", "document_id": "399fdf2ec7fd4c0d", "version": 1, "page": null, "section": "How things get into and out of cells > The plasma membrane", "quote": "A phospholipid is a molecule with a head that mixes with water and two oily tails that avoid it.", "passage": "1cec8d6dcc106c39", "url": null}], "form": "cloze", "marks": 1, "expected": "phospholipid", "accepted": [], "calculation": null, "scheme": []}, {"id": "f59e1bec3f3adb4d", "question": "Explain what \u201csodium-potassium pump\u201d means.", "options": [], "answer_index": -1, "explanation": "", "citations": [{"document": "cell-transport.md", "document_id": "399fdf2ec7fd4c0d", "version": 1, "page": null, "section": "How things get into and out of cells > Active transport", "quote": "The sodium-potassium pump is a membrane protein that moves three sodium ions out of the cell for every two potassium ions that it brings in.", "passage": "69259337d9b8a245", "url": null}], "form": "written", "marks": 2, "expected": "The sodium-potassium pump is a membrane protein that moves three sodium ions out of the cell for every two potassium ions that it brings in.", "accepted": [], "calculation": null, "scheme": [{"point": "The sodium-potassium pump is a membrane protein that moves three sodium ions out of the cell for every two potassium ions that it brings in.", "marks": 2, "quote": "The sodium-potassium pump is a membrane protein that moves three sodium ions out of the cell for every two potassium ions that it brings in."}]}], "minutes": 10}','Biology','Etc/UTC','2026-12-31 06:25:42.057342','2026-12-31 06:15:42.100590');
INSERT INTO "reviewer_papers" VALUES('sitter','1ec22a07821600f8',1,'{"id": "1ec22a07821600f8", "kind": "quiz", "title": "Mock exam: Biology", "text": "**1.** Which of these is described as \u201ca channel protein that lets water pass through the membrane quickly\u201d?\n\n- A) Concentration gradient\n- B) Sodium-potassium pump\n- C) Vesicle\n- D) Aquaporin\n\n**2.** A(n) _____ is a substance that is dissolved in a liquid, such as the salt in sea water.", "engine": "offline", "citations": [], "verdict": {"status": "verified", "method": "code", "issues": []}, "notices": [], "questions": [{"id": "adfa51facf16d581", "question": "Which of these is described as \u201ca channel protein that lets water pass through the membrane quickly\u201d?", "options": ["Concentration gradient", "Sodium-potassium pump", "Vesicle", "Aquaporin"], "answer_index": 3, "explanation": "An aquaporin is a channel protein that lets water pass through the membrane quickly.", "citations": [{"document": "cell-transport.md", "document_id": "399fdf2ec7fd4c0d", "version": 1, "page": null, "section": "How things get into and out of cells > Osmosis", "quote": "An aquaporin is a channel protein that lets water pass through the membrane quickly.", "passage": "baa60fcd874480ea", "url": null}], "form": "choice", "marks": 1, "expected": null, "accepted": [], "calculation": null, "scheme": []}, {"id": "57e02b8ddb6c749d", "question": "A(n) _____ is a substance that is dissolved in a liquid, such as the salt in sea water.", "options": [], "answer_index": -1, "explanation": "A solute is a substance that is dissolved in a liquid, such as the salt in sea water.", "citations": [{"document": "cell-transport.md", "document_id": "399fdf2ec7fd4c0d", "version": 1, "page": null, "section": "How things get into and out of cells > Osmosis", "quote": "A solute is a substance that is dissolved in a liquid, such as the salt in sea water.", "passage": "99b14cd6e557c2a7", "url": null}], "form": "cloze", "marks": 1, "expected": "solute", "accepted": [], "calculation": null, "scheme": []}], "minutes": 10}','Biology',NULL,NULL,NULL);
INSERT INTO "reviewer_papers" VALUES('teacher','0b14dec18b6ee4bd',1,'{"id": "0b14dec18b6ee4bd", "kind": "quiz", "title": "Mock exam: Biology", "text": "**1.** _____ is the movement of a substance against its concentration gradient, using energy from the cell.\n\n- A) Facilitated diffusion\n- B) Active transport\n- C) Turgor pressure\n- D) Endocytosis\n\n**2.** A(n) _____ is a difference in the concentration of a substance between two places.", "engine": "offline", "citations": [], "verdict": {"status": "verified", "method": "code", "issues": []}, "notices": [], "questions": [{"id": "933f44cec9896b2a", "question": "_____ is the movement of a substance against its concentration gradient, using energy from the cell.", "options": ["Facilitated diffusion", "Active transport", "Turgor pressure", "Endocytosis"], "answer_index": 1, "explanation": "Active transport is the movement of a substance against its concentration gradient, using energy from the cell.", "citations": [{"document": "cell-transport.md", "document_id": "92779efc55fd227b", "version": 1, "page": null, "section": "How things get into and out of cells > Active transport", "quote": "Active transport is the movement of a substance against its concentration gradient, using energy from the cell.", "passage": "0d005024b50e5cee", "url": null}], "form": "choice", "marks": 1, "expected": null, "accepted": [], "calculation": null, "scheme": []}, {"id": "d1cfe29903e8edfc", "question": "A(n) _____ is a difference in the concentration of a substance between two places.", "options": [], "answer_index": -1, "explanation": "A concentration gradient is a difference in the concentration of a substance between two places.", "citations": [{"document": "cell-transport.md", "document_id": "92779efc55fd227b", "version": 1, "page": null, "section": "How things get into and out of cells > Diffusion", "quote": "A concentration gradient is a difference in the concentration of a substance between two places.", "passage": "95a3b03591a6ae9e", "url": null}], "form": "cloze", "marks": 1, "expected": "concentration gradient", "accepted": [], "calculation": null, "scheme": []}], "minutes": 10}','Biology',NULL,NULL,NULL);
INSERT INTO "reviewer_papers" VALUES('member','0b14dec18b6ee4bd',1,'{"id": "0b14dec18b6ee4bd", "kind": "quiz", "title": "Mock exam: Biology", "text": "", "engine": "offline", "citations": [], "verdict": {"status": "verified", "method": "code", "issues": []}, "notices": [], "questions": [], "minutes": 10}','Biology',NULL,NULL,NULL);
CREATE TABLE reviewer_receipts (
	learner VARCHAR(64) NOT NULL, 
	id VARCHAR(64) NOT NULL, 
	format SMALLINT NOT NULL, 
	cards JSON NOT NULL, 
	PRIMARY KEY (learner, id)
);
INSERT INTO "reviewer_receipts" VALUES('sitter','d89bc16fd2fc4bec845c60c440ea40ea',1,'["7855d7cfc9ad349d"]');
CREATE TABLE reviewer_responses (
	learner VARCHAR(64) NOT NULL, 
	quiz VARCHAR(64) NOT NULL, 
	number INTEGER NOT NULL, 
	format SMALLINT NOT NULL, 
	chosen INTEGER, 
	given TEXT, at DATETIME, 
	PRIMARY KEY (learner, quiz, number)
);
INSERT INTO "reviewer_responses" VALUES('sitter','f3c83822c209a224',3,1,NULL,'water','2026-12-31 06:15:41.823003');
INSERT INTO "reviewer_responses" VALUES('sitter','c5b0eaa5ff86a6a0',3,1,NULL,'water','2026-12-31 06:15:42.085884');
CREATE TABLE reviewer_rulings (
	learner VARCHAR(64) NOT NULL, 
	quiz VARCHAR(64) NOT NULL, 
	number INTEGER NOT NULL, 
	format SMALLINT NOT NULL, 
	ruling JSON NOT NULL, 
	PRIMARY KEY (learner, quiz, number)
);
INSERT INTO "reviewer_rulings" VALUES('sitter','f3c83822c209a224',1,1,'{"number": 1, "outcome": "rejected", "text": "**Not upheld.** On a second look, the key to question 1 stands: Plasma membrane\n\nYour material says: \u201cThe plasma membrane is the flexible boundary that separates the inside of a cell from its surroundings.\u201d\n\nYour score is 0 of 4.", "notices": ["Without a model, the options were compared with your material''s words, but no objection was read."], "pending": false, "at": null}');
INSERT INTO "reviewer_rulings" VALUES('member','cf3d312abcdbdd53',1,1,'{"number": 1, "outcome": "undecided", "text": "**Sent to your teacher**, with your name and your answer. Question 1 counts until they rule.", "notices": [], "pending": true, "at": null}');
INSERT INTO "reviewer_rulings" VALUES('member','cf3d312abcdbdd53',3,1,'{"number": 3, "outcome": "upheld", "text": "**Upheld by your teacher.** Question 3 is withdrawn for the whole class: it counts in neither your score nor your readiness, and what it did to your cards is undone.\n\n> We have not covered it.", "notices": [], "pending": false, "at": "2026-12-31T06:15:42.832804Z"}');
CREATE TABLE reviewer_sittings (
	learner VARCHAR(64) NOT NULL, 
	quiz VARCHAR(64) NOT NULL, 
	format SMALLINT NOT NULL, 
	PRIMARY KEY (learner, quiz)
);
INSERT INTO "reviewer_sittings" VALUES('member','cf3d312abcdbdd53',1);
INSERT INTO "reviewer_sittings" VALUES('member','0b14dec18b6ee4bd',1);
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
	at DATETIME NOT NULL, share DOUBLE, given TEXT, remarks TEXT, 
	PRIMARY KEY (learner, id)
);
INSERT INTO "reviewer_tries" VALUES('me','bd7a26ccadbe8919',1,'f73ffd4cfd07198d','ebde9def54c24557',1,3,0,NULL,1,NULL,'cell-transport.md','How things get into and out of cells > Osmosis','2026-12-31','2026-12-31 06:15:40.151688',0.0,NULL,'');
INSERT INTO "reviewer_tries" VALUES('me','c9105e8164058c2b',1,'f73ffd4cfd07198d',NULL,NULL,NULL,1,'good',1,NULL,'cell-transport.md','How things get into and out of cells > Osmosis','2026-12-31','2026-12-31 06:15:40.514685',NULL,NULL,NULL);
INSERT INTO "reviewer_tries" VALUES('sitter','2a066f440e70230e',1,'673b195567b68d05','f3c83822c209a224',1,0,0,NULL,1,'Biology','cell-transport.md','How things get into and out of cells > The plasma membrane','2026-12-31','2026-12-31 06:15:41.777458',0.0,NULL,'');
INSERT INTO "reviewer_tries" VALUES('sitter','8417534214eafb09',1,'4065dc8e05b94bc4','f3c83822c209a224',2,NULL,0,NULL,1,'Biology','cell-transport.md','How things get into and out of cells > Osmosis','2026-12-31','2026-12-31 06:15:41.800947',0.0,'water','');
INSERT INTO "reviewer_tries" VALUES('sitter','3859ea0fe48a604a',1,'19ea548629b0e2db','f3c83822c209a224',4,0,0,NULL,1,'Biology','cell-transport.md','How things get into and out of cells > Active transport','2026-12-31','2026-12-31 06:15:41.837112',0.0,NULL,'');
INSERT INTO "reviewer_tries" VALUES('sitter','6a9accd1274bb2af',1,'130eb82f02beebde','c5b0eaa5ff86a6a0',1,0,0,NULL,1,'Biology','cell-transport.md','How things get into and out of cells > Osmosis','2026-12-31','2026-12-31 06:15:42.057342',0.0,NULL,'');
INSERT INTO "reviewer_tries" VALUES('sitter','7191713e6a2df99a',1,'fcc5374d1bcfa642','c5b0eaa5ff86a6a0',2,NULL,0,NULL,1,'Biology','cell-transport.md','How things get into and out of cells > The plasma membrane','2026-12-31','2026-12-31 06:15:42.072922',0.0,'water','');
INSERT INTO "reviewer_tries" VALUES('member','51425ad8ff27dece',1,'673b195567b68d05','cf3d312abcdbdd53',1,2,0,NULL,1,'Biology','cell-transport.md','How things get into and out of cells > The plasma membrane','2026-12-31','2026-12-31 06:15:42.745411',0.0,NULL,'');
CREATE TABLE reviewer_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT reviewer_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "reviewer_version" VALUES('0003');
CREATE TABLE reviewer_withdrawals (
	learner VARCHAR(64) NOT NULL, 
	quiz VARCHAR(64) NOT NULL, 
	number INTEGER NOT NULL, 
	format SMALLINT NOT NULL, 
	PRIMARY KEY (learner, quiz, number)
);
INSERT INTO "reviewer_withdrawals" VALUES('member','cf3d312abcdbdd53',3,1);
CREATE INDEX reviewer_cards_fingerprint ON reviewer_cards (learner, fingerprint);
CREATE INDEX reviewer_cards_created ON reviewer_cards (learner, created, id);
CREATE INDEX reviewer_cards_due ON reviewer_cards (learner, suspended, due);
CREATE INDEX reviewer_tries_quiz ON reviewer_tries (learner, quiz);
CREATE INDEX reviewer_tries_item ON reviewer_tries (learner, item);
CREATE INDEX reviewer_assignments_quiz ON reviewer_assignments (quiz);
CREATE INDEX reviewer_assignments_class ON reviewer_assignments (class_id);
CREATE INDEX reviewer_sittings_quiz ON reviewer_sittings (quiz);
COMMIT;
