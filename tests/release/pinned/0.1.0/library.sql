BEGIN TRANSACTION;
CREATE TABLE library_documents (
	learner VARCHAR(64) NOT NULL, 
	id VARCHAR(16) NOT NULL, 
	course TEXT NOT NULL, 
	name TEXT NOT NULL, 
	digest VARCHAR(64) NOT NULL, 
	embedded BOOLEAN NOT NULL, 
	version INTEGER NOT NULL, 
	record TEXT NOT NULL, 
	format SMALLINT NOT NULL, 
	PRIMARY KEY (learner, id)
);
INSERT INTO "library_documents" VALUES('me','af22c75a831a9967','','cell-transport.md','2073e3e5391492d22be4bae937da15f623cbc042913c4b276a9b3394ba7978c9',0,1,'{"id":"af22c75a831a9967","name":"cell-transport.md","course":null,"version":1,"format":"markdown","size":4376,"words":732,"pages":null,"unread_pages":[],"notices":[],"added":"2026-12-25T13:14:43.902579Z"}',1);
CREATE TABLE library_originals (
	learner VARCHAR(64) NOT NULL, 
	document VARCHAR(16) NOT NULL, 
	part INTEGER NOT NULL, 
	content BLOB NOT NULL, 
	format SMALLINT NOT NULL, 
	PRIMARY KEY (learner, document, part)
);
INSERT INTO "library_originals" VALUES('me','af22c75a831a9967',0,X'2320486F77207468696E67732067657420696E746F20616E64206F7574206F662063656C6C730A0A412063656C6C2068617320746F2074616B6520696E20666F6F642C2067657420726964206F6620776173746520616E6420686F6C64206F6E20746F2074686520726967687420616D6F756E74206F662077617465722E2045766572797468696E67207468617420656E74657273206F72206C6561766573206D7573742063726F7373206F6E65207468696E20626F756E646172792E2054686973206368617074657220646573637269626573207468617420626F756E6461727920616E64207468652077617973206163726F73732069742E0A0A23232054686520706C61736D61206D656D6272616E650A0A54686520706C61736D61206D656D6272616E652069732074686520666C657869626C6520626F756E646172792074686174207365706172617465732074686520696E73696465206F6620612063656C6C2066726F6D2069747320737572726F756E64696E67732E204974206973206275696C742066726F6D2074776F206C6179657273206F662070686F7370686F6C69706964732E20412070686F7370686F6C697069642069732061206D6F6C6563756C652077697468206120686561642074686174206D69786573207769746820776174657220616E642074776F206F696C79207461696C7320746861742061766F69642069742E20546865207461696C73206F66207468652074776F206C617965727320666163652065616368206F746865722C20736F20746865206D6964646C65206F6620746865206D656D6272616E65206973206F696C792E0A0A53656C656374697665207065726D656162696C697479206973207468652070726F7065727479206F66206C657474696E6720736F6D65207375627374616E636573207468726F756768207768696C6520686F6C64696E67206F7468657273206261636B2E20536D616C6C20756E63686172676564206D6F6C6563756C65732C2073756368206173206F787967656E20616E6420636172626F6E2064696F786964652C20736C6970207468726F75676820746865206F696C79206D6964646C6520656173696C792E20496F6E7320616E64207375676172732063616E6E6F742C20616E6420746865792063726F7373206F6E6C792077697468207468652068656C70206F662070726F7465696E732073657420696E20746865206D656D6272616E652E0A0A232320446966667573696F6E0A0A446966667573696F6E20697320746865206E6574206D6F76656D656E74206F66207061727469636C65732066726F6D206120726567696F6E206F662068696768657220636F6E63656E74726174696F6E20746F206120726567696F6E206F66206C6F77657220636F6E63656E74726174696F6E2E2049742068617070656E732062656361757365207061727469636C65732061726520616C77617973206D6F76696E672061742072616E646F6D2C20616E6420697420636F737473207468652063656C6C206E6F20656E657267792E20466F72206578616D706C652C20612064726F70206F6620696E6B20696E206120676C617373206F66207374696C6C20776174657220736C6F776C79207370726561647320756E74696C207468652077686F6C6520676C617373206973206576656E6C7920636F6C6F757265642E0A0A4120636F6E63656E74726174696F6E206772616469656E74206973206120646966666572656E636520696E2074686520636F6E63656E74726174696F6E206F662061207375627374616E6365206265747765656E2074776F20706C616365732E20412073746565706572206772616469656E74206F722061206869676865722074656D7065726174757265206D616B657320646966667573696F6E206661737465722E20457175696C69627269756D2069732074686520737461746520696E207768696368207061727469636C6573207374696C6C206D6F766520696E20626F746820646972656374696F6E7320627574207468657265206973206E6F206C6F6E67657220616E79206E6574206368616E67652E0A0A466163696C69746174656420646966667573696F6E20697320746865206D6F76656D656E74206F662061207375627374616E636520646F776E20697473206772616469656E74207468726F75676820612070726F7465696E20696E20746865206D656D6272616E652E20476C75636F736520656E746572732072656420626C6F6F642063656C6C7320696E2074686973207761792E0A0A2323204F736D6F7369730A0A4F736D6F7369732069732074686520646966667573696F6E206F66207761746572206163726F737320612073656C6563746976656C79207065726D6561626C65206D656D6272616E652C2066726F6D20612064696C75746520736F6C7574696F6E20746F776172642061206D6F726520636F6E63656E747261746564206F6E652E204120736F6C7574652069732061207375627374616E6365207468617420697320646973736F6C76656420696E2061206C69717569642C2073756368206173207468652073616C7420696E207365612077617465722E205768656E206120736F6C7574652063616E6E6F742063726F737320746865206D656D6272616E652C2077617465722063726F7373657320696E73746561642C20616E642074686973206576656E73206F75742074686520636F6E63656E74726174696F6E206F6E207468652074776F2073696465732E204F736D6F736973206E65656473206E6F20656E657267792066726F6D207468652063656C6C2E0A0A466F72206578616D706C652C20612072616973696E206C65667420696E206120626F776C206F66207761746572207377656C6C73206F7665726E696768742C2062656361757365207761746572206D6F766573206279206F736D6F73697320746F776172642074686520636F6E63656E74726174656420737567617220696E736964652069742E20596F752063616E207468696E6B206F66206F736D6F736973206173207761746572696E6720646F776E2061207374726F6E67206472696E6B207468726F75676820612077616C6C2074686174206F6E6C792077617465722063616E20706173732E0A0A416E2061717561706F72696E2069732061206368616E6E656C2070726F7465696E2074686174206C6574732077617465722070617373207468726F75676820746865206D656D6272616E6520717569636B6C792E204B69646E65792063656C6C732068617665206D616E792061717561706F72696E732C20736F206F736D6F7369732063616E2072657475726E206D6F7374206F6620746865207761746572207468617420746865206B69646E65792066696C7465727320746F2074686520626C6F6F642E0A0A232323204F736D6F73697320696E20616E696D616C2063656C6C730A0A546F6E696369747920697320746865206162696C697479206F66206120737572726F756E64696E6720736F6C7574696F6E20746F206D616B6520612063656C6C206761696E206F72206C6F7365207761746572206279206F736D6F7369732E2041206879706F746F6E696320736F6C7574696F6E206973206F6E652074686174206861732061206C6F77657220736F6C75746520636F6E63656E74726174696F6E207468616E207468652063656C6C2C20736F20776174657220666C6F777320696E2E20412072656420626C6F6F642063656C6C20706C6163656420696E2070757265207761746572207377656C6C7320616E64206D61792062757273742E2041206879706572746F6E696320736F6C7574696F6E206973206F6E6520746861742068617320612068696768657220736F6C75746520636F6E63656E74726174696F6E207468616E207468652063656C6C2C20736F20776174657220666C6F7773206F757420616E64207468652063656C6C20736872696E6B732E20416E2069736F746F6E696320736F6C7574696F6E206973206F6E65207468617420686173207468652073616D6520736F6C75746520636F6E63656E74726174696F6E206173207468652063656C6C2C20736F207468657265206973206E6F206E657420666C6F77206F662077617465722E20486F73706974616C2064726970732075736520302E392070657263656E742073616C7420736F6C7574696F6E206265636175736520697420697320636C6F736520746F2069736F746F6E6963207769746820626C6F6F642E0A0A232323204F736D6F73697320696E20706C616E742063656C6C730A0A4120706C616E742063656C6C20646F6573206E6F7420627572737420696E2066726573682077617465722C2062656361757365206974732073746966662063656C6C2077616C6C20707573686573206261636B2E20547572676F722070726573737572652069732074686520666F72636520776974682077686963682074686520776174657220696E73696465206120706C616E742063656C6C207072657373657320746865206D656D6272616E6520616761696E7374207468652063656C6C2077616C6C2E204974206B65657073206C656176657320616E6420736F6674207374656D73206669726D2C20616E64206120706C616E742077696C7473207768656E207468652070726573737572652066616C6C732E20506C61736D6F6C79736973206973207468652070756C6C696E672061776179206F6620746865206D656D6272616E652066726F6D207468652063656C6C2077616C6C207768656E206120706C616E742063656C6C206C6F736573207761746572206279206F736D6F7369732E0A0A232320416374697665207472616E73706F72740A0A416374697665207472616E73706F727420697320746865206D6F76656D656E74206F662061207375627374616E636520616761696E73742069747320636F6E63656E74726174696F6E206772616469656E742C207573696E6720656E657267792066726F6D207468652063656C6C2E2054686520656E6572677920757375616C6C7920636F6D65732066726F6D204154502E2054686520736F6469756D2D706F7461737369756D2070756D702069732061206D656D6272616E652070726F7465696E2074686174206D6F76657320746872656520736F6469756D20696F6E73206F7574206F66207468652063656C6C20666F722065766572792074776F20706F7461737369756D20696F6E732074686174206974206272696E677320696E2E204E657276652063656C6C7320646570656E64206F6E20746865206772616469656E74732074686174207468652070756D70206275696C647320746F2073656E64207468656972207369676E616C732E0A0A2323204D6F76696E67206C6172676520636172676F0A0A536F6D65207468696E67732061726520746F6F206C6172676520666F7220616E792070726F7465696E20746F2063617272792E20412076657369636C65206973206120736D616C6C20736163206F66206D656D6272616E6520746861742063617272696573206D6174657269616C20696E7369646520612063656C6C2E20456E646F6379746F736973206973207468652070726F6365737320696E20776869636820612063656C6C20666F6C647320697473206D656D6272616E652061726F756E64206F757473696465206D6174657269616C20616E6420647261777320697420696E2E20576869746520626C6F6F642063656C6C73207377616C6C6F7720626163746572696120696E2074686973207761792E2045786F6379746F736973206973207468652070726F6365737320696E20776869636820612076657369636C6520667573657320776974682074686520706C61736D61206D656D6272616E6520616E642072656C65617365732069747320636F6E74656E7473206F757473696465207468652063656C6C2E2043656C6C73206F66207468652070616E63726561732072656C6561736520696E73756C696E2062792065786F6379746F7369732E0A',1);
CREATE TABLE library_passages (
	learner VARCHAR(64) NOT NULL, 
	id VARCHAR(16) NOT NULL, 
	document VARCHAR(16) NOT NULL, 
	position INTEGER NOT NULL, 
	page INTEGER, 
	section TEXT, 
	words INTEGER NOT NULL, 
	terms TEXT NOT NULL, 
	vector BLOB, 
	text TEXT NOT NULL, 
	format SMALLINT NOT NULL, 
	PRIMARY KEY (learner, id)
);
INSERT INTO "library_passages" VALUES('me','2941edd9e62d1b26','af22c75a831a9967',0,NULL,'How things get into and out of cells',40,'thing get cell cell take food get rid wast hold right amount water everyth enter leav cross one thin boundari chapter describ boundari way across',NULL,'A cell has to take in food, get rid of waste and hold on to the right amount of water. Everything that enters or leaves must cross one thin boundary. This chapter describes that boundary and the ways across it.',1);
INSERT INTO "library_passages" VALUES('me','9842d01074b0ce4f','af22c75a831a9967',1,NULL,'How things get into and out of cells > The plasma membrane',61,'thing get cell plasma membran plasma membran flexibl boundari separ insid cell surround built two layer phospholipid phospholipid molecul head mix water two oili tail avoid tail two layer face middl membran oili',NULL,'The plasma membrane is the flexible boundary that separates the inside of a cell from its surroundings. It is built from two layers of phospholipids. A phospholipid is a molecule with a head that mixes with water and two oily tails that avoid it. The tails of the two layers face each other, so the middle of the membrane is oily.',1);
INSERT INTO "library_passages" VALUES('me','c1f68b295e805682','af22c75a831a9967',2,NULL,'How things get into and out of cells > The plasma membrane',46,'thing get cell plasma membran select permeabl properti let substanc hold other back small uncharg molecul oxygen carbon dioxid slip oili middl easili ion sugar cannot cross help protein set membran',NULL,'Selective permeability is the property of letting some substances through while holding others back. Small uncharged molecules, such as oxygen and carbon dioxide, slip through the oily middle easily. Ions and sugars cannot, and they cross only with the help of proteins set in the membrane.',1);
INSERT INTO "library_passages" VALUES('me','897c2589e4a10083','af22c75a831a9967',3,NULL,'How things get into and out of cells > Diffusion',101,'thing get cell diffus diffus net movement particl region higher concentr region lower concentr happen particl alway move random cost cell energi exampl drop ink glass still water slowli spread whole glass even colour concentr gradient differ concentr substanc two place steeper gradient higher temperatur make diffus faster equilibrium state particl still move direct longer net chang',NULL,'Diffusion is the net movement of particles from a region of higher concentration to a region of lower concentration. It happens because particles are always moving at random, and it costs the cell no energy. For example, a drop of ink in a glass of still water slowly spreads until the whole glass is evenly coloured.

A concentration gradient is a difference in the concentration of a substance between two places. A steeper gradient or a higher temperature makes diffusion faster. Equilibrium is the state in which particles still move in both directions but there is no longer any net change.',1);
INSERT INTO "library_passages" VALUES('me','120546601c34f488','af22c75a831a9967',4,NULL,'How things get into and out of cells > Diffusion',25,'thing get cell diffus facilit diffus movement substanc gradient protein membran glucos enter red blood cell way',NULL,'Facilitated diffusion is the movement of a substance down its gradient through a protein in the membrane. Glucose enters red blood cells in this way.',1);
INSERT INTO "library_passages" VALUES('me','324920e3d9dffb10','af22c75a831a9967',5,NULL,'How things get into and out of cells > Osmosis',65,'thing get cell osmosi osmosi diffus water across select permeabl membran dilut solut toward concentr one solut substanc dissolv liquid salt sea water solut cannot cross membran water cross instead even concentr two side osmosi need energi cell',NULL,'Osmosis is the diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one. A solute is a substance that is dissolved in a liquid, such as the salt in sea water. When a solute cannot cross the membrane, water crosses instead, and this evens out the concentration on the two sides. Osmosis needs no energy from the cell.',1);
INSERT INTO "library_passages" VALUES('me','ce76d771ff0925f0','af22c75a831a9967',6,NULL,'How things get into and out of cells > Osmosis',76,'thing get cell osmosi exampl raisin left bowl water swell overnight water move osmosi toward concentr sugar insid think osmosi water strong drink wall water pass aquaporin channel protein let water pass membran quick kidney cell mani aquaporin osmosi return water kidney filter blood',NULL,'For example, a raisin left in a bowl of water swells overnight, because water moves by osmosis toward the concentrated sugar inside it. You can think of osmosis as watering down a strong drink through a wall that only water can pass.

An aquaporin is a channel protein that lets water pass through the membrane quickly. Kidney cells have many aquaporins, so osmosis can return most of the water that the kidney filters to the blood.',1);
INSERT INTO "library_passages" VALUES('me','db96b0b3d82dfb9b','af22c75a831a9967',7,NULL,'How things get into and out of cells > Osmosis > Osmosis in animal cells',107,'osmosi osmosi anim cell tonic abil surround solut make cell gain lose water osmosi hypoton solut one lower solut concentr cell water flow red blood cell place pure water swell burst hyperton solut one higher solut concentr cell water flow cell shrink isoton solut one solut concentr cell net flow water hospit drip use 0 9 percent salt solut close isoton blood',NULL,'Tonicity is the ability of a surrounding solution to make a cell gain or lose water by osmosis. A hypotonic solution is one that has a lower solute concentration than the cell, so water flows in. A red blood cell placed in pure water swells and may burst. A hypertonic solution is one that has a higher solute concentration than the cell, so water flows out and the cell shrinks. An isotonic solution is one that has the same solute concentration as the cell, so there is no net flow of water. Hospital drips use 0.9 percent salt solution because it is close to isotonic with blood.',1);
INSERT INTO "library_passages" VALUES('me','b5d51d1d2f49fe9d','af22c75a831a9967',8,NULL,'How things get into and out of cells > Osmosis > Osmosis in plant cells',71,'osmosi osmosi plant cell plant cell burst fresh water stiff cell wall push back turgor pressur forc water insid plant cell press membran against cell wall keep leav soft stem firm plant wilt pressur fall plasmolysi pull away membran cell wall plant cell lose water osmosi',NULL,'A plant cell does not burst in fresh water, because its stiff cell wall pushes back. Turgor pressure is the force with which the water inside a plant cell presses the membrane against the cell wall. It keeps leaves and soft stems firm, and a plant wilts when the pressure falls. Plasmolysis is the pulling away of the membrane from the cell wall when a plant cell loses water by osmosis.',1);
INSERT INTO "library_passages" VALUES('me','4979e1e09c3271a4','af22c75a831a9967',9,NULL,'How things get into and out of cells > Active transport',62,'thing get cell activ transport activ transport movement substanc against concentr gradient use energi cell energi usual come atp sodium potassium pump membran protein move three sodium ion cell everi two potassium ion bring nerv cell depend gradient pump build send signal',NULL,'Active transport is the movement of a substance against its concentration gradient, using energy from the cell. The energy usually comes from ATP. The sodium-potassium pump is a membrane protein that moves three sodium ions out of the cell for every two potassium ions that it brings in. Nerve cells depend on the gradients that the pump builds to send their signals.',1);
INSERT INTO "library_passages" VALUES('me','c73be60a446ca8e5','af22c75a831a9967',10,NULL,'How things get into and out of cells > Moving large cargo',78,'thing get cell move larg cargo thing larg protein carri vesicl small sac membran carri materi insid cell endocytosi process cell fold membran around outsid materi draw white blood cell swallow bacteria way exocytosi process vesicl fuse plasma membran releas content outsid cell cell pancrea releas insulin exocytosi',NULL,'Some things are too large for any protein to carry. A vesicle is a small sac of membrane that carries material inside a cell. Endocytosis is the process in which a cell folds its membrane around outside material and draws it in. White blood cells swallow bacteria in this way. Exocytosis is the process in which a vesicle fuses with the plasma membrane and releases its contents outside the cell. Cells of the pancreas release insulin by exocytosis.',1);
CREATE TABLE library_shelves (
	learner VARCHAR(64) NOT NULL, 
	revision VARCHAR(32) NOT NULL, 
	format SMALLINT NOT NULL, 
	PRIMARY KEY (learner)
);
INSERT INTO "library_shelves" VALUES('me','4958c317837048d3ba03e2a98d30d4de',1);
CREATE TABLE library_texts (
	learner VARCHAR(64) NOT NULL, 
	document VARCHAR(16) NOT NULL, 
	text TEXT NOT NULL, 
	format SMALLINT NOT NULL, 
	PRIMARY KEY (learner, document)
);
INSERT INTO "library_texts" VALUES('me','af22c75a831a9967','# How things get into and out of cells

A cell has to take in food, get rid of waste and hold on to the right amount of water. Everything that enters or leaves must cross one thin boundary. This chapter describes that boundary and the ways across it.

## The plasma membrane

The plasma membrane is the flexible boundary that separates the inside of a cell from its surroundings. It is built from two layers of phospholipids. A phospholipid is a molecule with a head that mixes with water and two oily tails that avoid it. The tails of the two layers face each other, so the middle of the membrane is oily.

Selective permeability is the property of letting some substances through while holding others back. Small uncharged molecules, such as oxygen and carbon dioxide, slip through the oily middle easily. Ions and sugars cannot, and they cross only with the help of proteins set in the membrane.

## Diffusion

Diffusion is the net movement of particles from a region of higher concentration to a region of lower concentration. It happens because particles are always moving at random, and it costs the cell no energy. For example, a drop of ink in a glass of still water slowly spreads until the whole glass is evenly coloured.

A concentration gradient is a difference in the concentration of a substance between two places. A steeper gradient or a higher temperature makes diffusion faster. Equilibrium is the state in which particles still move in both directions but there is no longer any net change.

Facilitated diffusion is the movement of a substance down its gradient through a protein in the membrane. Glucose enters red blood cells in this way.

## Osmosis

Osmosis is the diffusion of water across a selectively permeable membrane, from a dilute solution toward a more concentrated one. A solute is a substance that is dissolved in a liquid, such as the salt in sea water. When a solute cannot cross the membrane, water crosses instead, and this evens out the concentration on the two sides. Osmosis needs no energy from the cell.

For example, a raisin left in a bowl of water swells overnight, because water moves by osmosis toward the concentrated sugar inside it. You can think of osmosis as watering down a strong drink through a wall that only water can pass.

An aquaporin is a channel protein that lets water pass through the membrane quickly. Kidney cells have many aquaporins, so osmosis can return most of the water that the kidney filters to the blood.

### Osmosis in animal cells

Tonicity is the ability of a surrounding solution to make a cell gain or lose water by osmosis. A hypotonic solution is one that has a lower solute concentration than the cell, so water flows in. A red blood cell placed in pure water swells and may burst. A hypertonic solution is one that has a higher solute concentration than the cell, so water flows out and the cell shrinks. An isotonic solution is one that has the same solute concentration as the cell, so there is no net flow of water. Hospital drips use 0.9 percent salt solution because it is close to isotonic with blood.

### Osmosis in plant cells

A plant cell does not burst in fresh water, because its stiff cell wall pushes back. Turgor pressure is the force with which the water inside a plant cell presses the membrane against the cell wall. It keeps leaves and soft stems firm, and a plant wilts when the pressure falls. Plasmolysis is the pulling away of the membrane from the cell wall when a plant cell loses water by osmosis.

## Active transport

Active transport is the movement of a substance against its concentration gradient, using energy from the cell. The energy usually comes from ATP. The sodium-potassium pump is a membrane protein that moves three sodium ions out of the cell for every two potassium ions that it brings in. Nerve cells depend on the gradients that the pump builds to send their signals.

## Moving large cargo

Some things are too large for any protein to carry. A vesicle is a small sac of membrane that carries material inside a cell. Endocytosis is the process in which a cell folds its membrane around outside material and draws it in. White blood cells swallow bacteria in this way. Exocytosis is the process in which a vesicle fuses with the plasma membrane and releases its contents outside the cell. Cells of the pancreas release insulin by exocytosis.',1);
CREATE TABLE library_uploads (
	learner VARCHAR(64) NOT NULL, 
	id VARCHAR(64) NOT NULL, 
	upload TEXT NOT NULL, 
	received DATETIME NOT NULL, 
	attempt INTEGER NOT NULL, 
	held_until DATETIME, 
	progress TEXT NOT NULL, 
	problem TEXT, 
	format SMALLINT NOT NULL, 
	PRIMARY KEY (learner, id)
);
INSERT INTO "library_uploads" VALUES('me','32f9d33fea364630a4bd08f223dfef65','{"id":"32f9d33fea364630a4bd08f223dfef65","blob":"81752ee823224262a468887b025ed40e","name":"cell-transport.md","course":null}','2026-12-25 13:14:43.902579',1,NULL,'{"stage":"indexing","done":0,"total":null,"added":{"document":{"id":"af22c75a831a9967","name":"cell-transport.md","course":null,"version":1,"format":"markdown","size":4376,"words":732,"pages":null,"unread_pages":[],"notices":[],"added":"2026-12-25T13:14:43.902579Z"},"change":"added","notices":[]}}',NULL,1);
CREATE TABLE library_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT library_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "library_version" VALUES('0001');
CREATE INDEX library_passages_in_order ON library_passages (learner, document, position);
COMMIT;
