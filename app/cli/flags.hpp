#pragma once

// The flags that several commands share, and readers for flags' values. The readers throw InputError.

#include "app/cli/command.hpp"
#include "kernels/solvers/settings.hpp"

namespace residua::cli {

Flag jsonFlag(CommonOptions& options);
Flag outputFlag(CommonOptions& options, const std::string& help);
Flag outsideFilesFlag(CommonOptions& options);
/// Those that fill the LoadOptions: --as, --columns and so on.
std::vector<Flag> readingFlags(CommonOptions& options);
/// --device, --threads and --gpu-memory.
std::vector<Flag> deviceFlags(CommonOptions& options);
/// Those that fill a ProblemSetup.
std::vector<Flag> problemFlags(ProblemSetup& setup);
/// --permute, --scale and --reorder.
std::vector<Flag> treatmentFlags(Treatments& treatments);

void append(std::vector<Flag>& flags, const std::vector<Flag>& more);

double readNumber(const std::string& flag, const std::string& text);
/// Also takes forms such as 1e6.
std::int64_t readCount(const std::string& flag, const std::string& text, std::int64_t least, std::int64_t most);
/// Such as 512M, 1.5G or 2GiB, in powers of 1024.
std::size_t readSize(const std::string& flag, const std::string& text);
/// The position of `text` among the choices.
std::size_t readChoice(const std::string& flag, const std::string& text, const std::vector<std::string_view>& choices);

} // namespace residua::cli
