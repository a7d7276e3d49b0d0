#pragma once

#include "engine/io/source.hpp"

/// The functions that the table of formats lists. Each format's are in the file named after it.
namespace residua {

bool isMatrixMarket(std::string_view bytes);
Input readMatrixMarket(const Source& source);
bool isHarwellBoeing(std::string_view bytes);
Input readHarwellBoeing(const Source& source);
bool isPetsc(std::string_view bytes);
Input readPetsc(const Source& source);
bool isNpy(std::string_view bytes);
Input readNpy(const Source& source);
Input readNpz(const Source& source);
bool isMatlab(std::string_view bytes);
Input readMatlab(const Source& source);
bool isPetscMatlab(std::string_view bytes);
Input readPetscMatlab(const Source& source);
bool isHypre(std::string_view bytes);
/// Also a vector, or the part of a process that has no entries.
bool isHyprePart(std::string_view name, std::string_view bytes);
Input readHypre(const Source& source);
bool isAbaqusMatrix(std::string_view name, std::string_view bytes);
Input readAbaqusMatrix(const Source& source);
Input readTriplets(const Source& source);
Input readDenseText(const Source& source);
/// A column or a row of numbers, which may stand beside labels or row numbers.
Input readVectorText(const Source& source);

bool isGmsh(std::string_view bytes);
Input readGmsh(const Source& source);
bool isLegacyVtk(std::string_view bytes);
Input readLegacyVtk(const Source& source);
bool isXmlVtk(std::string_view bytes);
Input readXmlVtk(const Source& source);
bool isVtkCollection(std::string_view bytes);
Input readVtkCollection(const Source& source);
bool isExodus(std::string_view bytes);
Input readExodus(const Source& source);
bool isXdmf(std::string_view bytes);
Input readXdmf(const Source& source);
bool isMfem(std::string_view bytes);
Input readMfem(const Source& source);
bool isNastran(std::string_view bytes);
Input readNastran(const Source& source);
bool isMedit(std::string_view bytes);
Input readMedit(const Source& source);
bool isAbaqus(std::string_view bytes);
Input readAbaqus(const Source& source);
bool isStl(std::string_view bytes);
Input readStl(const Source& source);
Input readObj(const Source& source);
bool isPly(std::string_view bytes);
Input readPly(const Source& source);

Input readEdgeList(const Source& source);
Input readAdjacencyList(const Source& source);
Input readAdjacencyMatrix(const Source& source);
bool isGraphMl(std::string_view bytes);
Input readGraphMl(const Source& source);
bool isGexf(std::string_view bytes);
Input readGexf(const Source& source);
bool isGml(std::string_view bytes);
Input readGml(const Source& source);
bool isPajek(std::string_view bytes);
Input readPajek(const Source& source);
bool isDot(std::string_view bytes);
Input readDot(const Source& source);
bool isDimacs(std::string_view bytes);
Input readDimacs(const Source& source);
bool isAldebaran(std::string_view bytes);
Input readAldebaran(const Source& source);

/// Reads rows of text as a graph or a matrix, by their headings, their shape and what is wanted.
Input readAnyTable(const Source& source);
/// Whether this is a reader of rows of text.
bool readsTables(Reader read);

} // namespace residua
