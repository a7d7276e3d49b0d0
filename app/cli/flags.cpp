#include "app/cli/flags.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/run/treatments.hpp"
#include "kernels/base/did_you_mean.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

namespace residua::cli {
namespace {

std::optional<Device> readDevice(const std::string& text) {
    if (text.starts_with("cuda:"))
        return Device::cuda(static_cast<int>(readCount("--device", text.substr(5), 0, 1023)));
    if (text.starts_with("gpu")) // by its letters it would be nearest to cpu
        throw InputError("--device",
                         fmt::format("there is no device '{}'. Did you mean 'cuda{}'?", text, text.substr(3)));
    const std::optional<Device> devices[] = {std::nullopt, Device::cpu(), Device::cuda()};
    return devices[readChoice("--device", text, {"auto", "cpu", "cuda"})];
}

std::vector<std::string> readColumns(const std::string& text) {
    const std::vector<std::string_view> columns = split(text, ',');
    if (columns.size() < 2 || columns.size() > 3 || std::ranges::any_of(columns, &std::string_view::empty))
        throw InputError("--columns", fmt::format("'{}' is not two or three columns, as in from,to or 2,3,5", text));
    return {columns.begin(), columns.end()};
}

} // namespace

Flag jsonFlag(CommonOptions& options) {
    return {"--json", "", "Prints one JSON object", [&options](const std::string&) { options.json = true; }};
}

Flag outsideFilesFlag(CommonOptions& options) {
    return {"--allow-outside-files", "", "Lets the input include files from outside its folder",
            [&options](const std::string&) { options.load.allowsOutsideFiles = true; }};
}

std::vector<Flag> readingFlags(CommonOptions& options) {
    LoadOptions& load = options.load;
    const auto yesOrNo = [](const char* name, const char* help, std::optional<bool>& answer) {
        return Flag{name, "yes|no", help,
                    [name, &answer](const std::string& text) { answer = readChoice(name, text, {"yes", "no"}) == 0; }};
    };
    return {
        {"--as", "KIND|FORMAT|FILE", "Reads the file as a matrix, a graph or a named format; or chooses in an archive",
         [&load](const std::string& text) { (namesMember(text) ? load.member : load.as) = text; }},
        {"--columns", "A,B[,C]", "A table's source and target, or row, column and value; by heading, or number from 1",
         [&load](const std::string& text) { load.columns = readColumns(text); }},
        yesOrNo("--header", "Whether a table starts with a header", load.header),
        yesOrNo("--comments", "Whether a table's lines such as #a,b are comments", load.comments),
        {"--encoding", "NAME", "Of text that is not Unicode, such as windows-1252",
         [&load](const std::string& text) { load.encoding = text; }},
        outsideFilesFlag(options),
    };
}

Flag outputFlag(CommonOptions& options, const std::string& help) {
    return {"-o,--output", "FILE", help, [&options](const std::string& text) { options.outputs.push_back(text); }};
}

std::vector<Flag> deviceFlags(CommonOptions& options) {
    return {
        {"--device", "auto|cpu|cuda[:N]", "Where to run. Default: auto, the faster one",
         [&options](const std::string& text) { options.device = readDevice(text); }},
        {"--threads", "N", "CPU threads. Default: every core",
         [](const std::string& text) { setHostThreads(static_cast<int>(readCount("--threads", text, 1, 1024))); }},
        {"--gpu-memory", "SIZE", "A budget of GPU memory, such as 512M or 2G",
         [&options](const std::string& text) { options.gpuMemory = readSize("--gpu-memory", text); }},
    };
}

std::vector<Flag> treatmentFlags(Treatments& treatments) {
    std::vector<Flag> flags;
    flags.reserve(std::size(treatmentTable));
    for (const TreatmentInfo& treatment : treatmentTable)
        flags.push_back({fmt::format("--{}", treatment.name), "", std::string(treatment.summary),
                         [&chosen = treatments.*treatment.chosen](const std::string&) { chosen = true; }});
    return flags;
}

std::size_t readSize(const std::string& flag, const std::string& text) {
    double amount = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), amount).ptr;
    std::string unit(end, text.data() + text.size());
    std::ranges::transform(unit, unit.begin(), [](unsigned char c) { return std::toupper(c); });
    double factor = 1;
    for (const std::string prefix : {"", "K", "M", "G", "T"}) {
        const double bytes = amount * std::exchange(factor, 1024 * factor);
        if ((unit == prefix || unit == prefix + "B" || unit == prefix + "IB") && bytes >= 1 && bytes < 0x1p62)
            return static_cast<std::size_t>(bytes);
    }
    throw InputError(flag, fmt::format("'{}' is not a size such as 512M or 2G", text));
}

void append(std::vector<Flag>& flags, const std::vector<Flag>& more) {
    flags.insert(flags.end(), more.begin(), more.end());
}

double readNumber(const std::string& flag, const std::string& text) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value))
        throw InputError(flag, fmt::format("'{}' is not a number", text));
    return value;
}

std::int64_t readCount(const std::string& flag, const std::string& text, std::int64_t least, std::int64_t most) {
    const double value = readNumber(flag, text);
    if (value != std::floor(value) || value < static_cast<double>(least) || value > static_cast<double>(most))
        throw InputError(flag, fmt::format("'{}' is not a whole number from {} to {}", text, least, most));
    return static_cast<std::int64_t>(value);
}

std::size_t readChoice(const std::string& flag, const std::string& text, const std::vector<std::string_view>& choices) {
    const auto found = std::ranges::find(choices, text);
    if (found == choices.end())
        throw InputError(flag, fmt::format("'{}' is not one of {}.{}", text, fmt::join(choices, ", "),
                                           didYouMean(text, {choices.begin(), choices.end()})));
    return found - choices.begin();
}

} // namespace residua::cli
