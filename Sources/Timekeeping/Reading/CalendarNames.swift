/// The names of months and weekdays, from the locale files of the GNU C Library 2.36.
///
/// A language has a row for each form: in full, as inflected in a date, and abbreviated. No row is given twice.
enum CalendarNames {
    /// Each row runs from January to December.
    static let months: [String] = [
        // English
        "january february march april may june july august september october november december",
        "jan feb mar apr may jun jul aug sep oct nov dec",
        // French
        "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
        "janv févr mars avril mai juin juil août sept oct nov déc",
        // German
        "januar februar märz april mai juni juli august september oktober november dezember",
        "jan feb mär apr mai jun jul aug sep okt nov dez",
        // Austrian German
        "jänner februar märz april mai juni juli august september oktober november dezember",
        "jän feb mär apr mai jun jul aug sep okt nov dez",
        // Spanish
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
        "ene feb mar abr may jun jul ago sep oct nov dic",
        // Italian
        "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
        "gen feb mar apr mag giu lug ago set ott nov dic",
        // Portuguese
        "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
        "jan fev mar abr mai jun jul ago set out nov dez",
        // Dutch
        "januari februari maart april mei juni juli augustus september oktober november december",
        "jan feb mrt apr mei jun jul aug sep okt nov dec",
        // Polish
        "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia",
        "styczeń luty marzec kwiecień maj czerwiec lipiec sierpień wrzesień październik listopad grudzień",
        "sty lut mar kwi maj cze lip sie wrz paź lis gru",
        // Swedish
        "januari februari mars april maj juni juli augusti september oktober november december",
        "jan feb mar apr maj jun jul aug sep okt nov dec",
        // Danish
        "januar februar marts april maj juni juli august september oktober november december",
        // Norwegian
        "januar februar mars april mai juni juli august september oktober november desember",
        "jan feb mars april mai juni juli aug sep okt nov des",
        // Finnish
        "tammikuu helmikuu maaliskuu huhtikuu toukokuu kesäkuu heinäkuu elokuu syyskuu lokakuu marraskuu joulukuu",
        """
        tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesäkuuta \
        heinäkuuta elokuuta syyskuuta lokakuuta marraskuuta joulukuuta
        """,
        "tammi helmi maalis huhti touko kesä heinä elo syys loka marras joulu",
        // Icelandic
        "janúar febrúar mars apríl maí júní júlí ágúst september október nóvember desember",
        "jan feb mar apr maí jún júl ágú sep okt nóv des",
        // Czech
        "ledna února března dubna května června července srpna září října listopadu prosince",
        "leden únor březen duben květen červen červenec srpen září říjen listopad prosinec",
        "led úno bře dub kvě čen čec srp zář říj lis pro",
        // Slovak
        "január február marec apríl máj jún júl august september október november december",
        "jan feb mar apr máj jún júl aug sep okt nov dec",
        // Russian
        "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
        "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
        "янв фев мар апр мая июн июл авг сен окт ноя дек",
        "янв фев мар апр май июн июл авг сен окт ноя дек",
        // Ukrainian
        "січня лютого березня квітня травня червня липня серпня вересня жовтня листопада грудня",
        "січень лютий березень квітень травень червень липень серпень вересень жовтень листопад грудень",
        "січ лют бер кві тра чер лип сер вер жов лис гру",
        // Bulgarian
        "януари февруари март април май юни юли август септември октомври ноември декември",
        "яну фев мар апр май юни юли авг сеп окт ное дек",
        // Romanian
        "ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie decembrie",
        "ian feb mar apr mai iun iul aug sep oct nov dec",
        // Hungarian
        "január február március április május június július augusztus szeptember október november december",
        "jan febr márc ápr máj jún júl aug szept okt nov dec",
        // Greek
        """
        ιανουαρίου φεβρουαρίου μαρτίου απριλίου μαΐου ιουνίου \
        ιουλίου αυγούστου σεπτεμβρίου οκτωβρίου νοεμβρίου δεκεμβρίου
        """,
        """
        ιανουάριος φεβρουάριος μάρτιος απρίλιος μάιος ιούνιος \
        ιούλιος αύγουστος σεπτέμβριος οκτώβριος νοέμβριος δεκέμβριος
        """,
        "ιαν φεβ μαρ απρ μαΐ ιουν ιουλ αυγ σεπ οκτ νοε δεκ",
        "ιαν φεβ μάρ απρ μάι ιούν ιούλ αύγ σεπ οκτ νοέ δεκ",
        // Turkish
        "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık",
        "oca şub mar nis may haz tem ağu eyl eki kas ara",
        // Catalan
        "gener febrer març abril maig juny juliol agost setembre octubre novembre desembre",
        "gen febr març abr maig juny jul ag set oct nov des",
        // Croatian
        "siječnja veljače ožujka travnja svibnja lipnja srpnja kolovoza rujna listopada studenoga prosinca",
        "siječanj veljača ožujak travanj svibanj lipanj srpanj kolovoz rujan listopad studeni prosinac",
        "sij velj ožu tra svi lip srp kol ruj lis stu pro",
        // Slovene
        "januar februar marec april maj junij julij avgust september oktober november december",
        "jan feb mar apr maj jun jul avg sep okt nov dec",
        // Serbian
        "јануар фебруар март април мај јун јул август септембар октобар новембар децембар",
        "јан феб мар апр мај јун јул авг сеп окт нов дец",
        // Serbian in Latin letters
        "januar februar mart april maj jun jul avgust septembar oktobar novembar decembar",
        // Estonian
        "jaanuar veebruar märts aprill mai juuni juuli august september oktoober november detsember",
        "jaan veebr märts apr mai juuni juuli aug sept okt nov dets",
        // Latvian
        "janvāris februāris marts aprīlis maijs jūnijs jūlijs augusts septembris oktobris novembris decembris",
        "jan feb mar apr mai jūn jūl aug sep okt nov dec",
        // Lithuanian
        "sausio vasario kovo balandžio gegužės birželio liepos rugpjūčio rugsėjo spalio lapkričio gruodžio",
        "sausis vasaris kovas balandis gegužė birželis liepa rugpjūtis rugsėjis spalis lapkritis gruodis",
        "saus vas kov bal geg birž liep rugp rugs spal lapkr gruod",
    ]

    /// Each row runs from Sunday to Saturday.
    static let weekdays: [String] = [
        // English
        "sunday monday tuesday wednesday thursday friday saturday",
        "sun mon tue wed thu fri sat",
        // French
        "dimanche lundi mardi mercredi jeudi vendredi samedi",
        "dim lun mar mer jeu ven sam",
        // German
        "sonntag montag dienstag mittwoch donnerstag freitag samstag",
        "so mo di mi do fr sa",
        // Spanish
        "domingo lunes martes miércoles jueves viernes sábado",
        "dom lun mar mié jue vie sáb",
        // Italian
        "domenica lunedì martedì mercoledì giovedì venerdì sabato",
        "dom lun mar mer gio ven sab",
        // Portuguese
        "domingo segunda terça quarta quinta sexta sábado",
        "dom seg ter qua qui sex sáb",
        // Dutch
        "zondag maandag dinsdag woensdag donderdag vrijdag zaterdag",
        "zo ma di wo do vr za",
        // Polish
        "niedziela poniedziałek wtorek środa czwartek piątek sobota",
        "nie pon wto śro czw pią sob",
        // Swedish
        "söndag måndag tisdag onsdag torsdag fredag lördag",
        "sön mån tis ons tor fre lör",
        // Danish
        "søndag mandag tirsdag onsdag torsdag fredag lørdag",
        "søn man tir ons tor fre lør",
        // Norwegian
        "sø ma ti on to fr lø",
        // Nynorsk
        "sundag måndag tysdag onsdag torsdag fredag laurdag",
        "su må ty on to fr la",
        // Finnish
        "sunnuntai maanantai tiistai keskiviikko torstai perjantai lauantai",
        "su ma ti ke to pe la",
        // Icelandic
        "sunnudagur mánudagur þriðjudagur miðvikudagur fimmtudagur föstudagur laugardagur",
        "sun mán þri mið fim fös lau",
        // Czech
        "neděle pondělí úterý středa čtvrtek pátek sobota",
        "ne po út st čt pá so",
        // Slovak
        "nedeľa pondelok utorok streda štvrtok piatok sobota",
        "ne po ut st št pi so",
        // Russian
        "воскресенье понедельник вторник среда четверг пятница суббота",
        "вс пн вт ср чт пт сб",
        // Ukrainian
        "неділя понеділок вівторок середа четвер п'ятниця субота",
        "нд пн вт ср чт пт сб",
        // Bulgarian
        "неделя понеделник вторник сряда четвъртък петък събота",
        // Romanian
        "duminică luni marți miercuri joi vineri sâmbătă",
        "du lu ma mi jo vi sb",
        // Hungarian
        "vasárnap hétfő kedd szerda csütörtök péntek szombat",
        "v h k sze cs p szo",
        // Greek
        "κυριακή δευτέρα τρίτη τετάρτη πέμπτη παρασκευή σάββατο",
        "κυρ δευ τρι τετ πεμ παρ σαβ",
        // Turkish
        "pazar pazartesi salı çarşamba perşembe cuma cumartesi",
        "paz pzt sal çrş prş cum cts",
        // Catalan
        "diumenge dilluns dimarts dimecres dijous divendres dissabte",
        "dg dl dt dc dj dv ds",
        // Croatian
        "nedjelja ponedjeljak utorak srijeda četvrtak petak subota",
        "ned pon uto sri čet pet sub",
        // Slovene
        "nedelja ponedeljek torek sreda četrtek petek sobota",
        "ned pon tor sre čet pet sob",
        // Serbian
        "недеља понедељак уторак среда четвртак петак субота",
        "нед пон уто сре чет пет суб",
        // Serbian in Latin letters
        "nedelja ponedeljak utorak sreda četvrtak petak subota",
        "ned pon uto sre čet pet sub",
        // Estonian
        "pühapäev esmaspäev teisipäev kolmapäev neljapäev reede laupäev",
        "p e t k n r l",
        // Latvian
        "svētdiena pirmdiena otrdiena trešdiena ceturtdiena piektdiena sestdiena",
        "sv p o t c pk s",
        // Lithuanian
        "sekmadienis pirmadienis antradienis trečiadienis ketvirtadienis penktadienis šeštadienis",
        "sk pr an tr kt pn št",
    ]
}
