#pragma once

#include "engine/io/source.hpp"

namespace residua {

/// A file out of an archive. Its name is never used as a path.
struct Member {
    std::string name; ///< empty for the content of a file that is only compressed
    SharedBytes content;
};

bool isArchive(std::string_view bytes);
/// The most that the member of this name may hold.
struct MemberLimit {
    std::string_view name;
    std::size_t bytes = 0;
};
/// Unpacks one layer of archive or compression. Throws InputError if it is damaged or would not fit in memory.
std::vector<Member> unpack(const Source& source, const MemberLimit& limit = {});
/// The same, but a member that is not compressed may point into the source's bytes, which must outlive it.
std::vector<Member> unpackInPlace(const Source& source);

inline bool isOnlyCompressed(const std::vector<Member>& members) {
    return members.size() == 1 && members.front().name.empty();
}

/// The member called `typed` or, if that is empty, the one that holds the problem. Throws AmbiguousInput.
const Member& chooseMember(const Source& source, const std::vector<Member>& members, const std::string& typed);
/// The right-hand side that goes with a matrix, such as "NAME_b.mtx" beside "NAME.mtx"; or null.
const Member* findRhs(const std::vector<Member>& members, const Member& matrix);

/// Whether these are the parts of an Excel workbook; and its visible sheets that are not empty, each as NAME.csv.
bool isWorkbook(const std::vector<Member>& members);
std::vector<Member> sheetsOf(const Source& source, const std::vector<Member>& members);

/// Whether these are the arrays of scipy.sparse.save_npz, and the matrix that they make.
bool isSparseNpz(const std::vector<Member>& members);
Input sparseMatrixOf(const Source& source, const std::vector<Member>& members);

} // namespace residua
