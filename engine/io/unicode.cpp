#include "engine/io/unicode.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <utf8.h>

#include <array>

namespace residua {

bool isUtf8(std::string_view text) {
    return utf8::is_valid(text);
}

std::string whyNotUtf8(std::string_view text) {
    return isUtf8(text) ? "" : excerpt(text) + " is not UTF-8; save the file as UTF-8";
}

std::string composed(std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    static const icu::Normalizer2* const nfc = icu::Normalizer2::getNFCInstance(status);
    std::string result;
    icu::StringByteSink sink(&result);
    nfc->normalizeUTF8(0, text, sink, nullptr, status);
    return result;
}

bool decode(std::string_view bytes, const std::string& encoding,
            const std::function<void(std::string_view, std::size_t)>& take) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUConverterPointer from(ucnv_open(encoding.c_str(), &status)), to(ucnv_open("UTF-8", &status));
    ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    if (U_FAILURE(status) != 0)
        throw InputError("--encoding", excerpt(encoding) +
                                           " is not the name of an encoding, as windows-1252, latin2 or shift_jis is");
    std::string block(1 << 18, '\0');
    std::array<UChar, 1024> pivot{};
    UChar *pivotRead = pivot.data(), *pivotWritten = pivot.data();
    // ICU takes no more than 2 GiB at a time.
    constexpr std::ptrdiff_t mostOffered = 1 << 30;
    for (const char* read = bytes.begin(); read != bytes.end() || status == U_BUFFER_OVERFLOW_ERROR;) {
        const char* end = read + std::min(bytes.end() - read, mostOffered);
        char* written = block.data();
        status = U_ZERO_ERROR;
        ucnv_convertEx(to.getAlias(), from.getAlias(), &written, block.data() + block.size(), &read, end, pivot.data(),
                       &pivotRead, &pivotWritten, pivot.data() + pivot.size(), 0,
                       static_cast<UBool>(end == bytes.end()), &status);
        take({block.data(), written}, read - bytes.begin());
        if (U_FAILURE(status) != 0 && status != U_BUFFER_OVERFLOW_ERROR)
            return false;
    }
    return true;
}

} // namespace residua
