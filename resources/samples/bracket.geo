// An angle bracket with a rib, four bolt holes and a bore for a pin. Lengths are in millimetres.
// gmsh -3 bracket.geo -format msh41 -bin -o bracket.msh
SetFactory("OpenCASCADE");
length = 110; width = 80; height = 70; t = 18; bend = 10; e = 1e-3;

// The angle's profile, with a fillet inside the bend, drawn out across the width.
y = -width / 2; top = height + width / 2;
Point(1) = {0, y, 0}; Point(2) = {length, y, 0}; Point(3) = {length, y, t}; Point(4) = {t + bend, y, t};
Point(5) = {t + bend, y, t + bend}; Point(6) = {t, y, t + bend}; Point(7) = {t, y, top}; Point(8) = {0, y, top};
Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Circle(4) = {4, 5, 6};
Line(5) = {6, 7}; Line(6) = {7, 8}; Line(7) = {8, 1};
Curve Loop(1) = {1:7}; Plane Surface(1) = {1};
Extrude{0, width, 0}{Surface{1};}
corners() = Curve In BoundingBox{length - e, y - e, -e, length + e, y + e, t + e};
corners() += Curve In BoundingBox{length - e, -y - e, -e, length + e, -y + e, t + e};
angle() = Fillet{1}{corners()}{16};

// The upright ends in a half circle round a boss.
Box(20) = {-1, y - 1, height, t + 2, width + 2, width};
Cylinder(21) = {-2, 0, height, t + 4, 0, 0, width / 2};
BooleanDifference(22) = {Volume{20}; Delete;}{Volume{21}; Delete;};
BooleanDifference(23) = {Volume{angle()}; Delete;}{Volume{22}; Delete;};
Cylinder(24) = {t / 2, 0, height + 6, t / 2 + 8, 0, 0, 23};
Wedge(25) = {0, 0, -6, 78, 33, 12, 0};
Rotate{{1, 0, 0}, {0, 0, 0}, Pi / 2}{Volume{25};}
Translate{t - 1, 0, t - 1}{Volume{25};}
BooleanUnion(26) = {Volume{23}; Delete;}{Volume{24, 25}; Delete;};

Cylinder(30) = {-1, 0, height + 6, 40, 0, 0, 12};
For k In {0:3}
  Cylinder(31 + k) = {50 + 40 * Floor(k / 2), 23 - 46 * (k % 2), -1, 0, 0, t + 2, 6};
EndFor
BooleanDifference(40) = {Volume{26}; Delete;}{Volume{30:34}; Delete;};

Physical Volume("bracket", 1) = {40};
Physical Surface("base", 1) = Surface In BoundingBox{-e, y - e, -e, length + e, -y + e, e};
Physical Surface("back", 2) = Surface In BoundingBox{-e, y - 1, -e, e, -y + 1, top + 1};
Physical Surface("bore", 3) = Surface In BoundingBox{-1, -13, height - 7, 30, 13, height + 19};
bolts() = Surface In BoundingBox{43, 16, -1, 97, 30, t + 1};
bolts() += Surface In BoundingBox{43, -30, -1, 97, -16, t + 1};
Physical Surface("bolts", 4) = bolts();
Physical Surface("boss", 5) = Surface In BoundingBox{t + 8 - e, y, 0, t + 8 + e, -y, top};
Physical Surface("toe", 6) = Surface In BoundingBox{length - e, y - e, -e, length + e, -y + e, t + e};

Mesh.MeshSizeMax = 3.2;
Mesh.MeshSizeFromCurvature = 16;
