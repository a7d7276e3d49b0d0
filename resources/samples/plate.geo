// A plate with three holes and an insert of another material. Lengths are in metres.
// gmsh -2 plate.geo -format msh41 -o plate.msh
SetFactory("OpenCASCADE");
Rectangle(1) = {0, 0, 0, 2, 1, 0.08};
Disk(2) = {0.62, 0.5, 0, 0.24};
Disk(3) = {1.68, 0.25, 0, 0.09};
Disk(4) = {1.68, 0.75, 0, 0.09};
BooleanDifference(5) = {Surface{1}; Delete;}{Surface{2:4}; Delete;};
Rectangle(6) = {1.14, 0.22, 0, 0.2, 0.56, 0.06};
BooleanFragments{Surface{5, 6}; Delete;}{}

e = 1e-4;
Physical Surface("plate", 1) = {Surface{:}};
Physical Surface("plate", 1) -= {6};
Physical Surface("insert", 2) = {6};
Physical Curve("left", 1) = Curve In BoundingBox{-e, -e, -e, e, 1 + e, e};
Physical Curve("right", 2) = Curve In BoundingBox{2 - e, -e, -e, 2 + e, 1 + e, e};
Physical Curve("bottom", 3) = Curve In BoundingBox{-e, -e, -e, 2 + e, 0.08 + e, e};
Physical Curve("top", 4) = Curve In BoundingBox{-e, 0.92 - e, -e, 2 + e, 1 + e, e};
Physical Curve("bore", 5) = Curve In BoundingBox{0.3, 0.2, -e, 0.9, 0.8, e};
Physical Curve("holes", 6) = Curve In BoundingBox{1.5, 0.1, -e, 1.8, 0.9, e};

Mesh.MeshSizeMax = 0.028;
Mesh.MeshSizeFromCurvature = 32;
