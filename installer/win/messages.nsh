; The setup program's own text. It follows Windows' language, and is English for any other.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

!macro Message name english chinese
    LangString ${name} ${LANG_ENGLISH} "${english}"
    LangString ${name} ${LANG_SIMPCHINESE} "${chinese}"
!macroend

!insertmacro Message WELCOME \
    "wslcuda says whether Linux in WSL can use your NVIDIA GPU, and if not, what to do.$\n$\nIt is installed for you alone, and this folder is added to the end of your PATH:$\n$\n$INSTDIR" \
    "wslcuda 会告诉你 WSL 中的 Linux 能否使用 NVIDIA GPU，以及不能使用时该怎么做。$\n$\n它只为当前用户安装，并把以下文件夹添加到你的 PATH 末尾：$\n$\n$INSTDIR"
!insertmacro Message FINISHED \
    "Open a new terminal and type wslcuda. Nothing has to be installed in WSL." \
    "打开一个新终端，输入 wslcuda。WSL 中无需安装任何东西。"
!insertmacro Message SHOW_STATUS \
    "Show the status now" \
    "立即查看状态"
!insertmacro Message WHAT_STAYS \
    "This removes the program. Your profiles, downloads, settings and distros stay." \
    "这将删除程序。你的配置档案、下载内容、设置和发行版都会保留。"
!insertmacro Message BUSY \
    "wslcuda is already being installed or removed. Finish that first." \
    "正在安装或卸载 wslcuda。请先完成该操作。"
!insertmacro Message IN_USE \
    "A program in $INSTDIR is in use, so nothing was changed. Close wslcuda, also in WSL, and try again." \
    "$INSTDIR 中的程序正在使用，因此未做任何更改。请关闭 wslcuda（包括 WSL 中的）后重试。"
!insertmacro Message INSTALLED_ELSEWHERE \
    "wslcuda is installed in $0. Uninstall it first, or leave out /D to upgrade it there." \
    "wslcuda 已安装在 $0。请先卸载，或去掉 /D 以就地升级。"
!insertmacro Message FOLDER_IS_FULL \
    "$INSTDIR holds other files. Name an empty or a new folder." \
    "$INSTDIR 中已有其他文件。请指定一个空文件夹或新文件夹。"
!insertmacro Message NO_FOLDER \
    "Windows names no %LOCALAPPDATA% for this account. Name a folder with /D=." \
    "Windows 没有为此账户提供 %LOCALAPPDATA%。请用 /D= 指定文件夹。"
!insertmacro Message PATH_IS_FULL \
    "wslcuda is installed, but your PATH has no room for its folder. Start it from the Start menu." \
    "wslcuda 已安装，但 PATH 已满，无法加入它的文件夹。请从“开始”菜单启动。"
!insertmacro Message FOLDER_IS_UNFIT \
    "wslcuda is installed, but PATH cannot hold a folder with ; or a %VARIABLE% in its name. Start it from the Start menu." \
    "wslcuda 已安装，但名称含有 ; 或 %变量% 的文件夹无法加入 PATH。请从“开始”菜单启动。"
!insertmacro Message PATH_NOT_ADDED \
    "wslcuda is installed, but your PATH could not be changed. Add $INSTDIR to it yourself." \
    "wslcuda 已安装，但无法更改 PATH。请自行添加 $INSTDIR。"
!insertmacro Message PATH_NOT_REMOVED \
    "Your PATH could not be changed. Remove $INSTDIR from it yourself." \
    "无法更改 PATH。请自行从中删除 $INSTDIR。"
